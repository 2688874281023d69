// Between our doubles and Bullet's vectors, which may be floats.
#ifndef CC_BULLET_CONVERT_HPP
#define CC_BULLET_CONVERT_HPP

#include "character_controller/types.h"

#include <LinearMath/btVector3.h>

#include <cmath>

namespace cc {

inline btVector3 to_bullet(cc_vec3 v) {
  return {btScalar(v.x), btScalar(v.y), btScalar(v.z)};
}

inline cc_vec3 from_bullet(const btVector3 &v) {
  return {v.x(), v.y(), v.z()};
}

// The nearest multiples of `grain`.
inline cc_vec3 rounded(cc_vec3 v, double grain) {
  return {std::rint(v.x / grain) * grain, std::rint(v.y / grain) * grain, std::rint(v.z / grain) * grain};
}

} // namespace cc

#endif
