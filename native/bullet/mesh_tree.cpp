#include "bullet/mesh_tree.hpp"

#include "bullet/traversal.hpp"
#include "geometry/prefetch.h"

#include <algorithm>
#include <iterator>

namespace cc {
namespace {

using Node = btQuantizedBvhNode;

constexpr double grid_cells = 65528;     // Leaves Bullet room to round up within 16 bits.
constexpr double least_grid_size = 1e-3; // Metres: a flat mesh still needs a grid.
constexpr int small_branch_nodes = 128;  // 2 KiB. Fetching larger ones whole gains nothing.
constexpr int nodes_per_line = CC_CACHE_LINE / sizeof(Node);

int span(const Node *node) {
  return node->isLeafNode() ? 1 : node->getEscapeIndex();
}

struct Nodes {
  static bool is_leaf(const Node *node) {
    return node->isLeafNode();
  }
  static std::pair<const Node *, const Node *> children(const Node *node) {
    return {node + 1, node + 1 + span(node + 1)};
  }
  static cc_bounds bounds(const Node *node) {
    const unsigned short *low = node->m_quantizedAabbMin;
    const unsigned short *high = node->m_quantizedAabbMax;
    return {cc_vec(low[0], low[1], low[2]), cc_vec(high[0], high[1], high[2])};
  }
};

// Any gap on any axis sets the sign bit.
bool overlap(const Node &a, const Node &b) {
  int signs = 0;
  for (int axis = 0; axis < 3; axis++) {
    signs |= (a.m_quantizedAabbMax[axis] - b.m_quantizedAabbMin[axis]) |
             (b.m_quantizedAabbMax[axis] - a.m_quantizedAabbMin[axis]);
  }
  return signs >= 0;
}

// Hands triangles to a visitor several at a time.
class Batch {
public:
  Batch(cc_triangle_visitor *visitor, void *context) : visitor(visitor), context(context) {}

  void add(const Node *leaf) {
    CC_ASSERT(leaf->isLeafNode() && count < std::size(triangles));
    triangles[count++] = uint32_t(leaf->m_escapeIndexOrTriangleIndex);
    if (count == std::size(triangles)) {
      flush();
    }
  }

  void flush() {
    if (count > 0) {
      visitor(context, triangles, count);
      count = 0;
    }
  }

private:
  cc_triangle_visitor *visitor;
  void *context;
  size_t count = 0;
  uint32_t triangles[64];
};

// Asks for the nodes that follow a branch: all of a small one, or else its far child. Returns the end of those that
// have all been asked for.
const Node *prefetch_under(const Node *branch) {
  if (span(branch) > small_branch_nodes) {
    cc_prefetch(Nodes::children(branch).second);
    return branch;
  }
  for (int i = nodes_per_line; i < span(branch); i += nodes_per_line) {
    cc_prefetch(branch + i);
  }
  return branch + span(branch);
}

void walk_overlapping(const std::vector<Node> &nodes, const Node &cells, Batch &batch) {
  const Node *fetched = nodes.data();
  for (const Node *node = nodes.data(), *end = node + nodes.size(); node < end;) {
    if (!overlap(*node, cells)) {
      node += span(node);
      continue;
    }
    if (node->isLeafNode()) {
      batch.add(node);
    } else if (node >= fetched) {
      fetched = prefetch_under(node);
    }
    node++;
  }
}

} // namespace

MeshTree::MeshTree(const cc_shape &shape) : extent{shape.low, shape.high}, nodes(2 * size_t(shape.triangle_count)) {
  const cc_vec3 size =
      cc_highest(cc_sub(shape.high, shape.low), cc_vec(least_grid_size, least_grid_size, least_grid_size));
  cells_per_metre = cc_vec(grid_cells / size.x, grid_cells / size.y, grid_cells / size.z);
  std::vector<Node> leaves(shape.triangle_count);
  for (size_t i = 0; i < leaves.size(); i++) {
    const cc_vec3 a = shape.vertices[shape.indices[3 * i]];
    const cc_vec3 b = shape.vertices[shape.indices[3 * i + 1]];
    const cc_vec3 c = shape.vertices[shape.indices[3 * i + 2]];
    leaves[i] = cells_around({cc_lowest(a, cc_lowest(b, c)), cc_highest(a, cc_highest(b, c))});
    leaves[i].m_escapeIndexOrTriangleIndex = int(i);
  }
  build(leaves, size);
  tighten();
}

cc_vec3 MeshTree::in_cells(cc_vec3 offset) const {
  return cc_vec(offset.x * cells_per_metre.x, offset.y * cells_per_metre.y, offset.z * cells_per_metre.z);
}

Node MeshTree::cells_around(const cc_bounds &bounds) const {
  CC_ASSERT(cc_is_ordered(extent.low, bounds.low) && cc_is_ordered(bounds.high, extent.high));
  const cc_vec3 low = in_cells(cc_sub(bounds.low, extent.low));
  const cc_vec3 high = in_cells(cc_sub(bounds.high, extent.low));
  return {{uint16_t(low.x), uint16_t(low.y), uint16_t(low.z)},
          {uint16_t(high.x + 1), uint16_t(high.y + 1), uint16_t(high.z + 1)},
          0};
}

// Bullet does not check its allocations, so it is lent every array that it fills.
void MeshTree::build(std::vector<Node> &leaves, cc_vec3 size) {
  // It notes each subtree of up to 64 leaves, and splits no worse than one to two.
  std::vector<btBvhSubtreeInfo> subtrees(leaves.size() / 16 + 2);
  btQuantizedBvh builder;
  builder.setQuantizationValues(btVector3(0, 0, 0), btVector3(btScalar(size.x), btScalar(size.y), btScalar(size.z)), 0);
  builder.getLeafNodeArray().initializeFromBuffer(leaves.data(), int(leaves.size()), int(leaves.size()));
  builder.getQuantizedNodeArray().initializeFromBuffer(nodes.data(), int(nodes.size()), int(nodes.size()));
  builder.getSubtreeInfoArray().initializeFromBuffer(subtrees.data(), 0, int(subtrees.size()));
  builder.buildInternal();
  nodes.pop_back(); // It asks for one more than it uses.
  CC_ASSERT(size_t(span(nodes.data())) == nodes.size());
}

// Bullet rounds its branches outward in its own precision; this makes them the exact union of their leaves.
void MeshTree::tighten() {
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (!node->isLeafNode()) {
      const auto [a, b] = Nodes::children(&*node);
      for (int axis = 0; axis < 3; axis++) {
        node->m_quantizedAabbMin[axis] = std::min(a->m_quantizedAabbMin[axis], b->m_quantizedAabbMin[axis]);
        node->m_quantizedAabbMax[axis] = std::max(a->m_quantizedAabbMax[axis], b->m_quantizedAabbMax[axis]);
      }
    }
  }
}

void MeshTree::visit(const cc_reach &reach, const double *limit, cc_triangle_visitor *visitor, void *context) const {
  const cc_bounds whole = bounds_of(reach);
  const cc_bounds region = {cc_highest(whole.low, extent.low), cc_lowest(whole.high, extent.high)};
  if (!(region.low.x <= region.high.x && region.low.y <= region.high.y && region.low.z <= region.high.z)) {
    return;
  }
  Batch batch(visitor, context);
  if (!limit && is_compact(reach)) {
    walk_overlapping(nodes, cells_around(region), batch);
  } else {
    const Sweep sweep(in_cells(cc_sub(reach.centre, extent.low)), in_cells(padded_half(reach)), in_cells(reach.travel));
    walk_tree_along<Nodes>(nodes.data(), sweep, limit, [&](const Node *leaf) {
      batch.add(leaf);
      if (limit) {
        batch.flush();
      }
    });
  }
  batch.flush();
}

} // namespace cc
