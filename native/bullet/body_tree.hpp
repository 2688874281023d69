// Bullet's dynamic tree, kept shallow.
#ifndef CC_BULLET_BODY_TREE_HPP
#define CC_BULLET_BODY_TREE_HPP

#include "bullet/traversal.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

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
    if (!limit && is_compact(reach)) {
      visit(bounds_of(reach), report);
    } else {
      walk_tree_along<Nodes>(tree.m_root, Sweep(reach.centre, padded_half(reach), reach.travel), limit,
                             [&](const btDbvtNode *leaf) { report(leaf->data); });
    }
  }

  template <class Report> void visit(const cc_bounds &region, const Report &report) const {
    const btDbvtNode *pending[max_depth + 1];
    int count = 0;
    const btDbvtNode *node = tree.m_root;
    while (node) {
      if (gap_between(Nodes::bounds(node), region) <= 0) {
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

  struct Nodes {
    static bool is_leaf(const btDbvtNode *node) {
      return node->isleaf();
    }
    static std::pair<const btDbvtNode *, const btDbvtNode *> children(const btDbvtNode *node) {
      return {node->childs[0], node->childs[1]};
    }
    static cc_bounds bounds(const btDbvtNode *node) {
      const btVector3 &low = node->volume.Mins();
      const btVector3 &high = node->volume.Maxs();
      return {{low.x(), low.y(), low.z()}, {high.x(), high.y(), high.z()}};
    }
  };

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
