// Bullet's dynamic tree, kept shallow.
#ifndef CC_BULLET_BODY_TREE_HPP
#define CC_BULLET_BODY_TREE_HPP

#include "geometry/reach.h"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <utility>
#include <vector>

namespace cc {

// Every leaf must be removed before the tree is destroyed: Bullet cannot free its nodes.
class BodyTree {
public:
  btDbvtNode *insert(const cc_bounds &bounds, void *data);
  void remove(btDbvtNode *leaf);

  // A leaf that has to move gets `slack` metres on each side, so that it need not move again soon. Never allocates.
  void update(btDbvtNode *leaf, const cc_bounds &bounds, double slack);

  // Calls `report` with the data of each leaf that `reach` touches.
  template <class Report> void visit(const cc_reach &reach, const double *limit, const Report &report) const {
    if (!tree.m_root) {
      return;
    }
    if (!limit && cc_reach_is_compact(&reach)) {
      visit(cc_reach_bounds(&reach), report);
      return;
    }
    const cc_slabs slabs = cc_slabs_of(reach.centre, cc_reach_padded_half(&reach), reach.travel);
    const double whole = 1;
    if (cc_slabs_entry(&slabs, bounds_of(tree.m_root)) <= whole) {
      walk_along(tree.m_root, slabs, limit ? *limit : whole, report);
    }
  }

  template <class Report> void visit(const cc_bounds &region, const Report &report) const {
    const btDbvtNode *pending[max_depth + 1];
    int count = 0;
    const btDbvtNode *node = tree.m_root;
    while (node) {
      if (gap_between(bounds_of(node), region) <= 0) {
        if (node->isinternal()) {
          CC_ASSERT(count <= max_depth);
          pending[count++] = node->childs[1];
          node = node->childs[0];
          continue;
        }
        report(node->data);
      }
      node = count > 0 ? pending[--count] : nullptr;
    }
  }

  // The widest on any axis, so that a test for overlap has one branch to predict.
  static double gap_between(const cc_bounds &a, const cc_bounds &b) {
    const cc_vec3 gap = cc_highest(cc_sub(a.low, b.high), cc_sub(b.low, a.high));
    return cc_max(cc_max(gap.x, gap.y), gap.z);
  }

private:
  // More than `rebalance` lets any number of leaves reach.
  static constexpr int max_depth = 64;

  static cc_bounds bounds_of(const btDbvtNode *node) {
    const btVector3 &low = node->volume.Mins();
    const btVector3 &high = node->volume.Maxs();
    return {{low.x(), low.y(), low.z()}, {high.x(), high.y(), high.z()}};
  }

  // Reports the leaves under `node` that are entered within `limit`, the nearer child first.
  template <class Report>
  static void walk_along(const btDbvtNode *node, const cc_slabs &slabs, const double &limit, const Report &report) {
    while (node->isinternal()) {
      const btDbvtNode *nearer = node->childs[0];
      const btDbvtNode *further = node->childs[1];
      double nearer_entry = cc_slabs_entry(&slabs, bounds_of(nearer));
      double further_entry = cc_slabs_entry(&slabs, bounds_of(further));
      if (further_entry < nearer_entry) {
        std::swap(nearer, further);
        std::swap(nearer_entry, further_entry);
      }
      if (nearer_entry > limit) {
        return;
      }
      if (further_entry > limit) {
        node = nearer;
        continue;
      }
      walk_along(nearer, slabs, limit, report);
      if (further_entry > limit) {
        return;
      }
      node = further;
    }
    report(node->data);
  }

  btDbvtNode *add_leaf(btDbvtVolume volume, void *data);
  btDbvtNode *&link_to(const btDbvtNode *node);
  void rebalance(btDbvtNode *leaf);
  void rebuild(btDbvtNode *top);
  void take_apart(btDbvtNode *node);
  btDbvtNode *assemble(btDbvtNode **first, btDbvtNode **last, btDbvtNode *parent);

  btDbvt tree;
  std::vector<btDbvtNode *> leaves, branches; // Room for `rebuild`.
  int inserts_until_rebuild = 0;
};

} // namespace cc

#endif
