// What the Bullet engine keeps for a body.
#ifndef CC_BULLET_BODY_HPP
#define CC_BULLET_BODY_HPP

#include "bullet/body_tree.hpp"
#include "bullet/rigid.hpp"
#include "character_controller/pushing.h"

#include <memory>

namespace cc {

class WatchList;

// Bodies are neighbours when their paths come this near. It covers a contact's margin and a step's fall. Metres.
constexpr double neighbourhood = 0.03;

struct Body {
  static constexpr size_t unlisted = SIZE_MAX;

  cc_engine_body fixed;
  cc_body_state state;
  cc_bounds bounds;
  bool character = cc_body_is_character(fixed.body);
  cc_bounds swept{}; // The bounds of all that it passes through in the longest step.
  BodyTree::Leaf leaf{};
  std::unique_ptr<Rigid> rigid{}; // A dynamic body's. Another gets one when such a body first comes near.

  // The watch list's.
  WatchList *watch_list = nullptr;
  size_t slot = unlisted; // Among the watched bodies, or the characters.
};

inline bool is_character(const Body &body) {
  return body.character;
}

inline bool is_dynamic(const Body &body) {
  return body.fixed.motion == CC_MOTION_DYNAMIC;
}

inline bool is_solid(const Body &body) {
  return !body.fixed.sensor || is_character(body);
}

inline bool collide(const Body &dynamic, const Body &other) {
  return is_solid(dynamic) && is_solid(other) && (dynamic.fixed.group & other.fixed.mask) &&
         (other.fixed.group & dynamic.fixed.mask) &&
         (!is_character(other) || cc_character_stops(other.fixed.body, dynamic.fixed.body));
}

} // namespace cc

#endif
