// Finds bodies by place. Characters have a tree of their own: they move in every tick, which would keep reshaping the
// level's, and a query whose mask leaves them out need not walk past them.
#ifndef CC_BULLET_BROAD_PHASE_HPP
#define CC_BULLET_BROAD_PHASE_HPP

#include "bullet/body.hpp"
#include "bullet/body_tree.hpp"

namespace cc {

class BroadPhase {
public:
  void insert(Body &body) {
    sweep(body, body.state.linear, body.state.angular);
    tree_of(body).insert(body.leaf, body.swept, &body);
    character_groups |= is_character(body) ? body.fixed.group : 0;
  }

  void remove(Body &body) {
    tree_of(body).remove(body.leaf);
  }

  // Follows a change of the body's bounds or velocity. Never allocates.
  void update(Body &body, cc_vec3 linear, cc_vec3 angular) {
    sweep(body, linear, angular);
    tree_of(body).update(body.leaf, body.swept, slack_of(body));
  }

  // Calls `report` with at least the bodies that `reach` touches and whose group has a bit of `mask`.
  template <class Report>
  void visit(const cc_reach &reach, const double *limit, uint32_t mask, const Report &report) const {
    const auto report_leaf = [&](void *data) { report(*static_cast<Body *>(data)); };
    const bool sees_characters = character_groups & mask;
    if (!limit && cc_reach_is_compact(&reach)) {
      const cc_bounds region = cc_reach_bounds(&reach);
      others.visit(region, report_leaf);
      if (sees_characters) {
        characters.visit(region, report_leaf);
      }
      return;
    }
    const BodyTree::Way way(reach);
    const double whole = 1;
    others.visit_along(way, limit ? *limit : whole, report_leaf);
    if (sees_characters) {
      characters.visit_along(way, limit ? *limit : whole, report_leaf);
    }
  }

  // Calls `report` with just the bodies whose swept bounds are within `distance` of this one's, on each axis.
  template <class Report> void visit_near(const Body &body, double distance, const Report &report) const {
    const cc_vec3 around = cc_vec(2 * distance, 2 * distance, 2 * distance); // With room for rounding.
    const cc_bounds region = {cc_sub(body.swept.low, around), cc_add(body.swept.high, around)};
    const auto report_leaf = [&](void *data) {
      if (Body &other = *static_cast<Body *>(data); BodyTree::gap_between(body.swept, other.swept) <= distance) {
        report(other);
      }
    };
    others.visit(region, report_leaf);
    characters.visit(region, report_leaf);
  }

private:
  static void sweep(Body &body, cc_vec3 linear, cc_vec3 angular) {
    body.swept = body.bounds;
    if (cc_is_zero(linear) && cc_is_zero(angular)) {
      return;
    }
    const auto &[low, high] = body.bounds;
    const double arm = cc_length(cc_highest(cc_sub(high, body.state.position), cc_sub(body.state.position, low)));
    const double swing = arm * cc_min(cc_length(angular) * CC_RADIANS_PER_DEGREE / CC_LEAST_STEP_RATE, 1);
    const cc_vec3 travel = cc_scale(linear, 1 / CC_LEAST_STEP_RATE);
    body.swept = {cc_sub(cc_lowest(low, cc_add(low, travel)), cc_vec(swing, swing, swing)),
                  cc_add(cc_highest(high, cc_add(high, travel)), cc_vec(swing, swing, swing))};
  }

  // How far a body moves before its tree is updated. Metres.
  static double slack_of(const Body &body) {
    if (is_character(body)) {
      return 0.4;
    }
    return body.fixed.motion == CC_MOTION_STATIC ? 0 : 0.1;
  }

  BodyTree &tree_of(const Body &body) {
    return is_character(body) ? characters : others;
  }

  BodyTree characters, others;
  uint32_t character_groups = 0; // Of every character so far: a bit too many only costs a walk.
};

} // namespace cc

#endif
