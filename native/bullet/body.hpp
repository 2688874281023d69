// What the Bullet engine keeps for a body.
#ifndef CC_BULLET_BODY_HPP
#define CC_BULLET_BODY_HPP

#include "bullet/rigid.hpp"

#include <memory>

struct btDbvtNode;

namespace cc {

struct Body {
  cc_engine_body fixed;
  cc_body_state state;
  cc_bounds bounds;
  cc_bounds swept{}; // The bounds of all that it passes through in the longest step.
  btDbvtNode *leaf = nullptr;
  std::unique_ptr<Rigid> rigid{}; // A dynamic body's. Another gets one when such a body first comes near.
};

inline bool is_character(const Body &body) {
  return cc_body_is_character(body.fixed.body);
}

inline bool is_dynamic(const Body &body) {
  return body.fixed.motion == CC_MOTION_DYNAMIC;
}

} // namespace cc

#endif
