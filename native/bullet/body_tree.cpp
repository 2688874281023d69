#include "bullet/body_tree.hpp"

#include <algorithm>

namespace cc {
namespace {

// How many times more leaves each level of the tree must hold, of the eight times that it could. Larger: subtrees are
// rebuilt all the time. Smaller: queries slow down, and a visit outgrows its stack of max_depth.
constexpr double least_growth = 3.5;
constexpr int spare_levels = 2;

bool is_too_deep(int depth, size_t leaf_count) {
  double needed = 1;
  for (int level = spare_levels; level < depth; level++) {
    needed *= least_growth;
  }
  return double(leaf_count) < needed;
}

double girth(const cc_bounds &bounds) {
  const cc_vec3 size = cc_sub(bounds.high, bounds.low);
  return size.x + size.y + size.z;
}

} // namespace

BodyTree::Box BodyTree::outer_box(const cc_bounds &bounds) {
  CC_ASSERT(cc_is_ordered(bounds.low, bounds.high));
  const cc_vec3 rounding = cc_scale(cc_highest(cc_abs(bounds.low), cc_abs(bounds.high)), FLT_EPSILON / 2);
  return nearest_box(cc_bounds_widened(bounds, rounding));
}

inline BodyTree::Box BodyTree::merged(const Box &a, const Box &b) {
  return {{std::min(a.low[0], b.low[0]), std::min(a.low[1], b.low[1]), std::min(a.low[2], b.low[2])},
          {std::max(a.high[0], b.high[0]), std::max(a.high[1], b.high[1]), std::max(a.high[2], b.high[2])}};
}

inline BodyTree::Box BodyTree::Branch::box_of(int child) const {
  return {{low[0][child], low[1][child], low[2][child]}, {high[0][child], high[1][child], high[2][child]}};
}

inline BodyTree::Box BodyTree::Branch::box_around() const {
  CC_ASSERT(count > 0);
  Box box = box_of(0);
  for (int child = 1; child < count; child++) {
    box = merged(box, box_of(child));
  }
  return box;
}

inline void BodyTree::Branch::set_box(int child, const Box &box) {
  for (int axis = 0; axis < 3; axis++) {
    low[axis][child] = box.low[axis];
    high[axis][child] = box.high[axis];
  }
}

inline void BodyTree::Branch::set_child(int child, Node &node, const Box &box) {
  CC_ASSERT(child < count && count <= width);
  children[child] = &node;
  node.parent = this;
  node.slot = child;
  set_box(child, box);
}

// A child costs the girth that it would have, less half of what it has. So the nearest wins, and of those that hold
// the box already, the smallest.
inline int BodyTree::Branch::best_child_for(const Box &box) const {
  CC_ASSERT(count == width);
  float costs[width];
  for (int first = 0; first < width; first += CC_LANE_WIDTH) {
    const auto cost_on = [&](int axis) {
      const lanes from = lanes_load(&low[axis][first]);
      const lanes to = lanes_load(&high[axis][first]);
      const lanes both = lanes_sub(lanes_max(to, lanes_of(box.high[axis])), lanes_min(from, lanes_of(box.low[axis])));
      return lanes_sub(lanes_add(both, both), lanes_sub(to, from));
    };
    lanes_store(&costs[first], lanes_add(lanes_add(cost_on(0), cost_on(1)), cost_on(2)));
  }
  return int(std::min_element(costs, costs + width) - costs);
}

BodyTree::Branch &BodyTree::take_spare() {
  if (!spares) {
    CC_ASSERT(used < blocks.size() * block_size);
    give_back((*blocks[used / block_size])[used % block_size]);
    used++;
  }
  Branch &branch = *spares;
  spares = branch.parent;
  branch.count = 0;
  return branch;
}

void BodyTree::give_back(Branch &branch) {
  branch.parent = spares;
  spares = &branch;
}

void BodyTree::insert(Leaf &leaf, const cc_bounds &bounds, void *data) {
  CC_ASSERT(!leaf.is_in_tree());
  if (leaves.capacity() <= leaf_count) {
    leaves.reserve(2 * (leaf_count + 1));
  }
  if (blocks.size() * block_size <= leaf_count) {
    blocks.push_back(std::make_unique<Block>());
  }
  leaf_count++;
  leaf.data = data;
  leaf.room = outer_box(bounds);
  hang(leaf);
  if (--inserts_until_rebuild < 0) {
    rebuild_all();
  }
}

void BodyTree::remove(Leaf &leaf) {
  unhang(leaf);
  leaf_count--;
  if (blocks.size() > 4 * (leaf_count / block_size + 1)) {
    rebuild_all();
  }
}

void BodyTree::move(Leaf &leaf, const cc_bounds &bounds, double slack) {
  unhang(leaf);
  leaf.room = outer_box(cc_bounds_padded(bounds, slack));
  hang(leaf);
}

// Goes down to a branch that has a free slot, or else to a leaf, which is made to share a new branch.
void BodyTree::hang(Leaf &leaf) {
  const Box box = leaf.room;
  Branch *branch = &root;
  int depth = 1;
  for (; branch->count == width; depth++) {
    const int child = branch->best_child_for(box);
    const Box before = branch->box_of(child);
    if (Node &neighbour = *branch->children[child]; neighbour.is_leaf) {
      Branch &pair = take_spare();
      pair.set_child(pair.count++, neighbour, before);
      branch->set_child(child, pair, before);
    }
    branch->set_box(child, merged(before, box));
    branch = static_cast<Branch *>(branch->children[child]);
  }
  branch->set_child(branch->count++, leaf, box);
  rebalance(leaf, depth);
}

// The last child fills the gap, and one that is left alone takes its parent's place.
void BodyTree::unhang(Leaf &leaf) {
  CC_ASSERT(leaf.is_in_tree() && leaf.parent->children[leaf.slot] == &leaf);
  Branch *branch = leaf.parent;
  const int last = branch->count - 1;
  branch->set_child(leaf.slot, *branch->children[last], branch->box_of(last));
  branch->count = last;
  leaf.parent = nullptr;
  if (Branch *above = branch->parent; above && branch->count == 1) {
    above->set_child(branch->slot, *branch->children[0], branch->box_of(0));
    give_back(*branch);
    branch = above;
  }
  for (; branch->parent; branch = branch->parent) {
    branch->parent->set_box(branch->slot, branch->box_around());
  }
}

size_t BodyTree::count_leaves(const Node &node) {
  if (node.is_leaf) {
    return 1;
  }
  const auto &branch = static_cast<const Branch &>(node);
  size_t count = 0;
  for (int child = 0; child < branch.count; child++) {
    count += count_leaves(*branch.children[child]);
  }
  return count;
}

// Bodies that are added in a row would make a list. As in a scapegoat tree, a leaf that lands too deep has the lowest
// subtree that is too deep for its size rebuilt.
void BodyTree::rebalance(const Leaf &leaf, int depth) {
  if (!is_too_deep(depth, leaf_count)) {
    return;
  }
  Branch *top = leaf.parent;
  for (int height = 1; top->parent && !is_too_deep(height, count_leaves(*top)); height++) {
    top = top->parent;
  }
  if (top->parent) {
    rebuild(*top);
  } else {
    rebuild_all();
  }
}

void BodyTree::rebuild(Branch &top) {
  leaves.clear();
  take_apart(top);
  share_out(top, leaves.data(), leaves.data() + leaves.size(), width);
}

// This also puts the branches in their order again, and frees the blocks that are not needed.
void BodyTree::rebuild_all() {
  leaves.clear();
  take_apart(root);
  spares = nullptr;
  used = 0;
  blocks.resize(std::min(blocks.size(), leaf_count / block_size + 1));
  inserts_until_rebuild = int(leaf_count / 4);
  Leaf **first = leaves.data();
  Leaf **last = first + leaves.size();
  Leaf **rest = split_off_giants(first, last);
  share_out(root, first, rest, 1);
  share_out(root, rest, last, width - root.count);
}

void BodyTree::take_apart(Branch &branch) {
  for (; branch.count > 0; branch.count--) {
    if (Node &child = *branch.children[branch.count - 1]; child.is_leaf) {
      CC_ASSERT(leaves.size() < leaves.capacity()); // An update must not allocate.
      leaves.push_back(static_cast<Leaf *>(&child));
    } else {
      take_apart(static_cast<Branch &>(child));
      give_back(static_cast<Branch &>(child));
    }
  }
}

// Gives `branch` up to `slots` more children, which share these leaves evenly.
void BodyTree::share_out(Branch &branch, Leaf **first, Leaf **last, int slots) {
  if (last - first <= slots) {
    std::for_each(first, last, [&](Leaf *leaf) { branch.set_child(branch.count++, *leaf, leaf->room); });
  } else if (slots == 1) {
    Branch &child = take_spare();
    share_out(child, first, last, width);
    branch.set_child(branch.count++, child, child.box_around());
  } else {
    Leaf **middle = split_at(first, last, (last - first) * (slots / 2) / slots);
    share_out(branch, first, middle, slots / 2);
    share_out(branch, middle, last, slots - slots / 2);
  }
}

// Puts first the `count` leaves that lie lowest on the axis along which they are spread the furthest.
BodyTree::Leaf **BodyTree::split_at(Leaf **first, Leaf **last, ptrdiff_t count) {
  CC_ASSERT(count > 0 && count < last - first);
  cc_bounds centres = cc_no_bounds();
  std::for_each(first, last, [&](const Leaf *leaf) {
    const cc_bounds room = in_doubles(leaf->room);
    const cc_vec3 centre = cc_add(room.low, room.high);
    centres = cc_bounds_around(centres, {centre, centre});
  });
  const cc_vec3 spread = cc_sub(centres.high, centres.low);
  const auto level_axis = spread.x < spread.z ? &cc_vec3::z : &cc_vec3::x;
  const auto axis = spread.*level_axis < spread.y ? &cc_vec3::y : level_axis;
  std::nth_element(first, first + count, last, [axis](const Leaf *a, const Leaf *b) {
    const cc_bounds one = in_doubles(a->room);
    const cc_bounds other = in_doubles(b->room);
    return one.low.*axis + one.high.*axis < other.low.*axis + other.high.*axis;
  });
  return first + count;
}

// Puts first a few leaves that span most of the rest, such as a floor, which would swell every box above them. Returns
// where the rest begin.
BodyTree::Leaf **BodyTree::split_off_giants(Leaf **first, Leaf **last) {
  cc_bounds all = cc_no_bounds();
  std::for_each(first, last, [&](const Leaf *leaf) { all = cc_bounds_around(all, in_doubles(leaf->room)); });
  Leaf **rest =
      std::partition(first, last, [&](const Leaf *leaf) { return girth(in_doubles(leaf->room)) > girth(all) / 2; });
  return rest - first < last - rest ? rest : first;
}

} // namespace cc
