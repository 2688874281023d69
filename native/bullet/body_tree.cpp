#include "bullet/body_tree.hpp"

#include <algorithm>
#include <memory>

namespace cc {
namespace {

// Rounds outward, for a Bullet built with floats.
btDbvtVolume volume_of(const cc_bounds &bounds, double slack) {
  CC_ASSERT(cc_is_ordered(bounds.low, bounds.high));
  const cc_vec3 size = cc_highest(cc_abs(bounds.low), cc_abs(bounds.high));
  const cc_vec3 padding = cc_add_scaled(cc_vec(slack, slack, slack), size, SIMD_EPSILON);
  const cc_vec3 low = cc_sub(bounds.low, padding);
  const cc_vec3 high = cc_add(bounds.high, padding);
  return btDbvtVolume::FromMM(btVector3(btScalar(low.x), btScalar(low.y), btScalar(low.z)),
                              btVector3(btScalar(high.x), btScalar(high.y), btScalar(high.z)));
}

// How much deeper than a balanced tree a leaf may lie. Smaller: subtrees are rebuilt all the time. Larger: queries slow
// down, and a visit outgrows its stack of max_depth.
constexpr double depth_factor = 1.4;
constexpr int spare_levels = 2;

bool is_too_deep(int depth, int leaf_count) {
  return depth > depth_factor * cc_log_base(leaf_count, 2) + spare_levels;
}

btScalar girth(const btDbvtVolume &volume) {
  return volume.Lengths().dot(btVector3(1, 1, 1));
}

btDbvtVolume volume_around(btDbvtNode **first, btDbvtNode **last) {
  btDbvtVolume volume = (*first)->volume;
  std::for_each(first, last, [&](const btDbvtNode *leaf) { Merge(volume, leaf->volume, volume); });
  return volume;
}

btDbvtNode **split_at_median(btDbvtNode **first, btDbvtNode **last) {
  btVector3 low = (*first)->volume.Center();
  btVector3 high = low;
  std::for_each(first, last, [&](const btDbvtNode *leaf) {
    low.setMin(leaf->volume.Center());
    high.setMax(leaf->volume.Center());
  });
  const int axis = (high - low).maxAxis();
  btDbvtNode **middle = first + (last - first) / 2;
  std::nth_element(first, middle, last, [axis](const btDbvtNode *a, const btDbvtNode *b) {
    return a->volume.Mins()[axis] + a->volume.Maxs()[axis] < b->volume.Mins()[axis] + b->volume.Maxs()[axis];
  });
  return middle;
}

// Sets a few leaves that span most of the rest, such as a floor, apart: they would swell every node above them.
btDbvtNode **split_off_giants(btDbvtNode **first, btDbvtNode **last) {
  const btScalar giant = girth(volume_around(first, last)) / 2;
  btDbvtNode **middle =
      std::partition(first, last, [=](const btDbvtNode *leaf) { return girth(leaf->volume) > giant; });
  return middle != first && middle - first < last - middle ? middle : split_at_median(first, last);
}

} // namespace

btDbvtNode *BodyTree::insert(const cc_bounds &bounds, void *data) {
  const size_t needed = size_t(tree.m_leaves) + 1;
  if (branches.capacity() < needed) {
    leaves.reserve(2 * needed);
    branches.reserve(2 * needed);
  }
  btDbvtNode *leaf = add_leaf(volume_of(bounds, 0), data);
  if (--inserts_until_rebuild < 0) {
    inserts_until_rebuild = tree.m_leaves / 4;
    rebuild(tree.m_root);
  } else {
    rebalance(leaf);
  }
  return leaf;
}

// Bullet's allocator crashes when memory runs out, so the nodes are ours. The leaf is hung beside the root, and
// Bullet's `update`, which reuses the branch that it takes out, moves it down.
btDbvtNode *BodyTree::add_leaf(btDbvtVolume volume, void *data) {
  auto spare = tree.m_root ? std::make_unique<btDbvtNode>() : nullptr;
  auto *leaf = new btDbvtNode();
  leaf->volume = volume;
  leaf->childs[1] = nullptr;
  leaf->data = data;
  tree.m_leaves++;
  if (!spare) {
    return tree.m_root = leaf;
  }
  btDbvtNode *branch = spare.release();
  branch->childs[0] = tree.m_root;
  branch->childs[1] = leaf;
  tree.m_root->parent = leaf->parent = branch;
  tree.m_root = branch;
  tree.update(leaf, volume);
  return leaf;
}

void BodyTree::remove(btDbvtNode *leaf) {
  CC_ASSERT(leaf->isleaf() && tree.m_leaves > 0);
  const std::unique_ptr<btDbvtNode> removed(leaf);
  const std::unique_ptr<btDbvtNode> branch(leaf->parent);
  tree.m_leaves--;
  if (!branch) {
    CC_ASSERT(tree.m_root == leaf && tree.m_leaves == 0);
    tree.m_root = nullptr;
    return;
  }
  btDbvtNode *sibling = branch->childs[branch->childs[0] == leaf ? 1 : 0];
  link_to(branch.get()) = sibling;
  sibling->parent = branch->parent;
  for (btDbvtNode *node = sibling->parent; node; node = node->parent) {
    Merge(node->childs[0]->volume, node->childs[1]->volume, node->volume);
  }
}

btDbvtNode *&BodyTree::link_to(const btDbvtNode *node) {
  btDbvtNode *parent = node->parent;
  CC_ASSERT(parent ? parent->childs[0] == node || parent->childs[1] == node : tree.m_root == node);
  return parent ? parent->childs[parent->childs[0] == node ? 0 : 1] : tree.m_root;
}

void BodyTree::update(btDbvtNode *leaf, const cc_bounds &bounds, double slack) {
  if (!leaf->volume.Contain(volume_of(bounds, 0))) {
    btDbvtVolume volume = volume_of(bounds, slack);
    tree.update(leaf, volume);
    rebalance(leaf);
  }
}

// Bullet never balances on insertion, so bodies added in a row would make a list. As in a scapegoat tree, a leaf that
// lands too deep has the lowest subtree that is too deep for its size rebuilt.
void BodyTree::rebalance(btDbvtNode *leaf) {
  int depth = 0;
  for (const btDbvtNode *node = leaf; node->parent; node = node->parent) {
    depth++;
  }
  if (!is_too_deep(depth, tree.m_leaves)) {
    return;
  }
  btDbvtNode *top = leaf;
  for (int height = 0, count = 1; top->parent && !is_too_deep(height, count); height++) {
    count += btDbvt::countLeaves(top->parent->childs[top->parent->childs[0] == top ? 1 : 0]);
    top = top->parent;
  }
  rebuild(top);
}

void BodyTree::rebuild(btDbvtNode *top) {
  btDbvtNode *parent = top->parent;
  btDbvtNode *&link = link_to(top);
  leaves.clear();
  take_apart(top);
  CC_ASSERT(branches.size() + 1 == leaves.size());
  link = assemble(leaves.data(), leaves.data() + leaves.size(), parent);
}

void BodyTree::take_apart(btDbvtNode *node) {
  if (node->isleaf()) {
    CC_ASSERT(leaves.size() < leaves.capacity()); // An update must not allocate.
    leaves.push_back(node);
    return;
  }
  branches.push_back(node);
  take_apart(node->childs[0]);
  take_apart(node->childs[1]);
}

btDbvtNode *BodyTree::assemble(btDbvtNode **first, btDbvtNode **last, btDbvtNode *parent) {
  btDbvtNode *node = *first;
  if (last - first > 1) {
    node = branches.back();
    branches.pop_back();
    btDbvtNode **middle = parent ? split_at_median(first, last) : split_off_giants(first, last);
    CC_ASSERT(first < middle && middle < last);
    node->childs[0] = assemble(first, middle, node);
    node->childs[1] = assemble(middle, last, node);
    Merge(node->childs[0]->volume, node->childs[1]->volume, node->volume);
  }
  node->parent = parent;
  return node;
}

} // namespace cc
