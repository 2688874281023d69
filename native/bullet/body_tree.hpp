// A tree of boxes that come, move and go. A branch holds the boxes of up to eight children side by side, so that one
// test serves them all. A child is a leaf or another branch, so a floor can hang from the root and swell no other box.
#ifndef CC_BULLET_BODY_TREE_HPP
#define CC_BULLET_BODY_TREE_HPP

#include "geometry/lanes.h"
#include "geometry/reach.h"

#include <array>
#include <memory>
#include <vector>

namespace cc {

// Only `insert` allocates.
class BodyTree {
  struct Branch;

  struct Node {
    Branch *parent = nullptr;
    int slot = 0; // Which of its parent's children it is.
    bool is_leaf = true;
  };

  struct Box {
    float low[3], high[3];
  };

public:
  // A reach, made ready for walks along it.
  class Way {
  public:
    explicit Way(const cc_reach &reach)
        : around(nearest_box(cc_reach_bounds(&reach))),
          slabs(cc_slabs_of(reach.centre, cc_reach_padded_half(&reach), reach.travel)) {}

  private:
    friend BodyTree;
    Box around;
    cc_slabs slabs;
  };

  // Its owner keeps it, and must not move it while it is in a tree.
  class Leaf : Node {
  public:
    bool is_in_tree() const {
      return parent != nullptr;
    }

  private:
    friend BodyTree;
    void *data = nullptr;
    Box room{}; // Its bounds, and any slack.
  };

  BodyTree() = default;
  BodyTree(const BodyTree &) = delete;
  BodyTree &operator=(const BodyTree &) = delete;

  // If it throws, nothing has changed.
  void insert(Leaf &leaf, const cc_bounds &bounds, void *data);
  void remove(Leaf &leaf);

  // A leaf that has to move gets `slack` metres on each side, so that it need not move again soon.
  void update(Leaf &leaf, const cc_bounds &bounds, double slack) {
    const cc_bounds room = in_doubles(leaf.room);
    const cc_vec3 out = cc_highest(cc_sub(room.low, bounds.low), cc_sub(bounds.high, room.high));
    if (cc_max(cc_max(out.x, out.y), out.z) > 0) {
      move(leaf, bounds, slack);
    }
  }

  // Calls `report` with the data of each leaf that `way` enters within `limit`, which `report` may lower.
  template <class Report> void visit_along(const Way &way, const double &limit, const Report &report) const {
    walk_along(root, way, limit, report);
  }

  // Calls `report` with the data of each leaf that `region` touches.
  template <class Report> void visit(const cc_bounds &region, const Report &report) const {
    const Box box = nearest_box(region);
    const Node *pending[(width - 1) * max_depth + width];
    int count = 0;
    for (const Branch *branch = &root; branch;) {
      CC_ASSERT(count <= (width - 1) * max_depth);
      for (unsigned rest = branch->touched_by(box); rest; rest &= rest - 1) {
        pending[count++] = branch->children[lowest_bit(rest)];
      }
      while (count > 0 && pending[count - 1]->is_leaf) {
        report(static_cast<const Leaf *>(pending[--count])->data);
      }
      branch = count > 0 ? static_cast<const Branch *>(pending[--count]) : nullptr;
    }
  }

  // The widest on any axis, so that a test for overlap has one branch to predict.
  static double gap_between(const cc_bounds &a, const cc_bounds &b) {
    const cc_vec3 gap = cc_highest(cc_sub(a.low, b.high), cc_sub(b.low, a.high));
    return cc_max(cc_max(gap.x, gap.y), gap.z);
  }

private:
  static constexpr int width = 8;

  // More than `rebalance` lets any number of leaves reach.
  static constexpr int max_depth = 20;

  struct Branch : Node {
    Branch() : Node{nullptr, 0, false} {}

    // A bit for each child whose box meets this one.
    unsigned touched_by(const Box &box) const {
      unsigned bits = 0;
      for (int first = 0; first < width && first < count; first += CC_LANE_WIDTH) {
        const auto meets = [&](int axis) {
          return lanes_both(lanes_at_most(lanes_load(&low[axis][first]), lanes_of(box.high[axis])),
                            lanes_at_most(lanes_of(box.low[axis]), lanes_load(&high[axis][first])));
        };
        bits |= lanes_bits(lanes_both(lanes_both(meets(0), meets(1)), meets(2))) << first;
      }
      return bits & ((1U << count) - 1);
    }

    cc_bounds bounds_of(int child) const {
      return {{low[0][child], low[1][child], low[2][child]}, {high[0][child], high[1][child], high[2][child]}};
    }

    Box box_of(int child) const;
    Box box_around() const;
    void set_box(int child, const Box &box);
    void set_child(int child, Node &node, const Box &box);
    int best_child_for(const Box &box) const;

    int count = 0;
    float low[3][width] = {}, high[3][width] = {};
    Node *children[width] = {};
  };

  // Branches lie together, or each step of a walk would go to another page of memory.
  static constexpr size_t block_size = 16;
  using Block = std::array<Branch, block_size>;

  static int lowest_bit(unsigned bits) {
#ifdef __GNUC__
    return __builtin_ctz(bits);
#else
    return bits & 1 ? 0 : 1 + lowest_bit(bits >> 1);
#endif
  }

  static cc_bounds in_doubles(const Box &box) {
    return {{box.low[0], box.low[1], box.low[2]}, {box.high[0], box.high[1], box.high[2]}};
  }

  // Rounding keeps numbers in their order, so boxes that touched still do.
  static Box nearest_box(const cc_bounds &bounds) {
    return {{float(bounds.low.x), float(bounds.low.y), float(bounds.low.z)},
            {float(bounds.high.x), float(bounds.high.y), float(bounds.high.z)}};
  }

  // Reports the leaves under `branch` that are entered within `limit`, the nearest child first.
  template <class Report>
  static void walk_along(const Branch &branch, const Way &way, const double &limit, const Report &report) {
    struct Entry {
      double share;
      const Node *node;
    } entries[width];
    int count = 0;
    for (unsigned rest = branch.touched_by(way.around); rest; rest &= rest - 1) {
      const int child = lowest_bit(rest);
      if (const double share = cc_slabs_entry(&way.slabs, branch.bounds_of(child)); share <= limit) {
        int place = count++;
        for (; place > 0 && share < entries[place - 1].share; place--) {
          entries[place] = entries[place - 1];
        }
        entries[place] = {share, branch.children[child]};
      }
    }
    for (int i = 0; i < count && entries[i].share <= limit; i++) {
      if (entries[i].node->is_leaf) {
        report(static_cast<const Leaf *>(entries[i].node)->data);
      } else {
        walk_along(*static_cast<const Branch *>(entries[i].node), way, limit, report);
      }
    }
  }

  static Box outer_box(const cc_bounds &bounds);
  static Box merged(const Box &a, const Box &b);
  static size_t count_leaves(const Node &node);
  static Leaf **split_at(Leaf **first, Leaf **last, ptrdiff_t count);
  static Leaf **split_off_giants(Leaf **first, Leaf **last);

  Branch &take_spare();
  void give_back(Branch &branch);
  void move(Leaf &leaf, const cc_bounds &bounds, double slack);
  void hang(Leaf &leaf);
  void unhang(Leaf &leaf);
  void rebalance(const Leaf &leaf, int depth);
  void rebuild(Branch &top);
  void rebuild_all();
  void take_apart(Branch &branch);
  void share_out(Branch &branch, Leaf **first, Leaf **last, int slots);

  Branch root;
  std::vector<std::unique_ptr<Block>> blocks; // With a branch for each leaf, which is more than any shape needs.
  size_t used = 0;                            // How many of those have been taken, from the first on.
  Branch *spares = nullptr;                   // Those that were given back, chained by `parent`.
  std::vector<Leaf *> leaves;                 // Room for a rebuild.
  size_t leaf_count = 0;
  int inserts_until_rebuild = 0;
};

} // namespace cc

#endif
