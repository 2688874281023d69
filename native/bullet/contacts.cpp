// Each obstacle that the body may reach gives a barrier: its own face if the body comes down on that, and otherwise the
// plane between their nearest points. An obstacle that lies wholly behind another's barrier takes that one's normal.
// So the edges inside a mesh and the seams between tiles stop nothing:
//
//        +------+ ->
//        | body |
//   =====+======+==+==========   The barrier of A. B's edge would have given an upright one.
//          A       |    B
#include "bullet/contacts.hpp"

#include "bullet/convert.hpp"
#include "geometry/tree.h"

#include <algorithm>
#include <new>

namespace cc {
namespace {

// Moves toward an edge. A body that grazes one would need many more, and gains nothing from them.
constexpr int most_advances = 8;

// How strongly a round face leads toward a body that is off its middle. Its tilt leads too, by the sine.
constexpr btScalar lead_to_body = btScalar(0.05);

// The radius of the ball inside a body, as a share of the largest that fits. It must not touch while the body rests.
constexpr btScalar kernel_share = btScalar(0.7);

btScalar closing(const btVector3 &normal, const btVector3 &travel) {
  return btMax(-normal.dot(travel), btScalar(0));
}

btVector3 lead_of(const Convex &convex, const btVector3 &normal, const btVector3 &body) {
  return convex.solid ? normal + (body - convex.centre) * (lead_to_body / convex.solid->outer_radius) : normal;
}

bool is_lower(const Span &a, const Span &b) {
  return a.height < b.height;
}

// In order of number, so that the contacts do not depend on how the tree was split, which a scale changes.
void list_triangles(const cc_shape &shape, const cc_reach &reach, std::vector<uint32_t> &triangles) {
  struct List {
    std::vector<uint32_t> &triangles;
    bool is_whole;
  };
  const auto append = [](void *context, const uint32_t *found, size_t count) {
    List &list = *static_cast<List *>(context);
    try {
      list.triangles.insert(list.triangles.end(), found, found + count);
    } catch (const std::bad_alloc &) {
      list.is_whole = false; // It cannot be thrown through C.
    }
  };
  triangles.clear();
  List list = {triangles, true};
  const cc_reach unscaled = cc_reach_unscaled(&shape, &reach);
  cc_shape_visit_triangles(&shape, &unscaled, nullptr, append, &list);
  if (!list.is_whole) {
    throw std::bad_alloc();
  }
  std::sort(triangles.begin(), triangles.end());
}

} // namespace

void ContactFinder::gather_triangles(const Obstacle &mesh) {
  const Body &source = mesh.owner->source;
  const cc_basis basis = cc_basis_of(source.state.rotation);
  const auto local = [&](cc_vec3 point) { return cc_unrotate(&basis, cc_sub(point, source.state.position)); };
  const cc_bounds &bounds = body->source.bounds;
  const cc_vec3 half =
      cc_add_scaled(cc_vec(mesh.margin, mesh.margin, mesh.margin), cc_sub(bounds.high, bounds.low), 0.5);
  const cc_reach reach = {local(cc_scale(cc_add(bounds.low, bounds.high), 0.5)), cc_unrotate_extents(&basis, half),
                          cc_unrotate(&basis, from_bullet(body->foreseen * dt - mesh.travel))};
  const cc_vec3 origin = local(body->centre);
  list_triangles(*source.fixed.shape, reach, triangles);
  const cc_slabs slabs = cc_slabs_of(reach.centre, cc_reach_padded_half(&reach), reach.travel);
  for (const uint32_t number : triangles) {
    const auto corner = [&](int index) { return cc_shape_corner(source.fixed.shape, number, index); };
    const cc_vec3 corners[] = {corner(0), corner(1), corner(2)};
    // The tree also offers those that only share a leaf with one in reach.
    if (cc_slabs_entry(&slabs, cc_triangle_bounds(corners[0], corners[1], corners[2])) > 1) {
      continue;
    }
    Obstacle &triangle = obstacles.emplace_back(mesh);
    for (int i = 0; i < 3; i++) {
      triangle.convex.rows[i] = to_bullet(cc_rotate(&basis, cc_sub(corners[i], origin)));
    }
  }
}

void ContactFinder::gather(Rigid &other) {
  const btVector3 centre = to_bullet(cc_sub(other.centre, body->centre));
  const btVector3 sway = other.sway() * dt;
  const btScalar swing = btMin(sway.length(), btScalar(1)) * own.solid->outer_radius;
  const Obstacle obstacle = {&other,
                             {other.solid ? &*other.solid : nullptr, other.rotation, centre},
                             other.foreseen * dt + centre.cross(sway),
                             body->margin + btMax(other.margin, swing),
                             undecided};
  if (other.solid) {
    obstacles.push_back(obstacle);
  } else {
    gather_triangles(obstacle);
  }
}

// A loose body may give way, so it hides nothing that would not.
bool ContactFinder::hides(const Barrier &barrier, const Obstacle &obstacle) const {
  const Obstacle &front = obstacles[barrier.obstacle];
  const btVector3 &normal = barrier.separation.normal;
  return (is_dynamic(obstacle.owner->source) || !is_dynamic(front.owner->source)) &&
         obstacle.convex.extent(normal) + closing(normal, front.travel - obstacle.travel) <=
             normal.dot(barrier.separation.point) + own.solid->flush();
}

int ContactFinder::barrier_before(const Obstacle &obstacle) const {
  const auto found =
      std::find_if(barriers.begin(), barriers.end(), [&](const Barrier &barrier) { return hides(barrier, obstacle); });
  return found == barriers.end() ? undecided : int(found - barriers.begin());
}

void ContactFinder::try_face(size_t index) {
  Obstacle &obstacle = obstacles[index];
  obstacle.barrier = undecided;
  const btVector3 normal = obstacle.convex.front(own.centre);
  if (normal.fuzzyZero()) {
    return;
  }
  const btVector3 relative = travel - obstacle.travel;
  const btVector3 lowest = own.support(-normal);
  const btScalar level = obstacle.convex.extent(normal);
  const btScalar gap = normal.dot(lowest) - own.rounding() - level;
  const btScalar approach = closing(normal, relative);
  if (gap > approach + obstacle.margin) {
    obstacle.barrier = out_of_reach;
    return;
  }
  if (level > 0) {
    return; // The centre is behind it.
  }
  const btVector3 shift = relative * (gap > own.solid->skin ? gap / btMax(approach, gap) : 0);
  // Of a body that reaches through the plane, what counts is where it does so.
  const btVector3 landing = shift + lowest * (normal.dot(lowest) < level ? level / normal.dot(lowest) : 1);
  const Feature face = obstacle.convex.feature(normal, lead_of(obstacle.convex, normal, landing));
  if (!is_over(face, landing, own.solid->flush()) || barrier_before(obstacle) != undecided) {
    return;
  }
  const btVector3 point = landing + normal * (level - normal.dot(landing));
  const Barrier barrier = {index, {normal, point, gap + normal.dot(shift)}, shift, approach + obstacle.margin};
  const auto is_hidden = [&](const Barrier &earlier) { return hides(barrier, obstacles[earlier.obstacle]); };
  barriers.erase(std::remove_if(barriers.begin(), barriers.end(), is_hidden), barriers.end());
  barriers.push_back(barrier);
}

// A path that went on through the floor would meet the foot of a ramp from below.
void ContactFinder::slide_along_faces() {
  for (size_t i = 0; i < barriers.size(); i++) {
    Obstacle &obstacle = obstacles[barriers[i].obstacle];
    obstacle.barrier = int(i);
    if (!is_dynamic(obstacle.owner->source)) {
      const btVector3 &normal = barriers[i].separation.normal;
      const btScalar gap = btMax(barriers[i].separation.distance - normal.dot(barriers[i].shift), btScalar(0));
      travel += normal * btMax(closing(normal, travel - obstacle.travel) - gap, btScalar(0));
    }
  }
}

// Moves the body up to the obstacle first: from afar, the plane between them would stop one that is going to miss.
void ContactFinder::try_edges(size_t index) {
  const Obstacle &obstacle = obstacles[index];
  const btVector3 relative = travel - obstacle.travel;
  Barrier barrier = {index, {}, {0, 0, 0}, 0};
  btScalar elapsed = 0;
  for (int i = 0; i < most_advances; i++) {
    barrier.shift = relative * elapsed;
    if (!find_separation(own, barrier.shift, obstacle.convex, barrier.separation)) {
      return;
    }
    const btScalar approach = closing(barrier.separation.normal, relative);
    const btScalar left_over = barrier.separation.distance - approach * (1 - elapsed);
    if (left_over > obstacle.margin) {
      return;
    }
    barrier.reach = approach + obstacle.margin;
    if (left_over >= 0 || barrier.separation.distance <= own.solid->skin) {
      break;
    }
    elapsed += (barrier.separation.distance - own.solid->skin / 2) / approach;
  }
  candidates.push_back(barrier);
}

// An edge in a crease, such as the foot of a ramp, is no step: the body meets the face that rises from it.
ContactFinder::Barrier ContactFinder::smoothed(const Barrier &edge) const {
  const Obstacle &obstacle = obstacles[edge.obstacle];
  const Separation &nearest = edge.separation;
  const btVector3 relative = travel - obstacle.travel;
  const auto buries = [&](const Barrier &barrier) {
    return !is_dynamic(obstacles[barrier.obstacle].owner->source) &&
           barrier.separation.normal.dot(nearest.point - barrier.separation.point) <= own.solid->flush();
  };
  if (closing(nearest.normal, relative - edge.shift) <= nearest.distance ||
      std::none_of(barriers.begin(), barriers.end(), buries)) {
    return edge;
  }
  const btVector3 normal = obstacle.convex.front(own.centre);
  const btVector3 lowest = own.support(-normal) + edge.shift;
  const btScalar height = normal.dot(lowest) - obstacle.convex.extent(normal);
  if (normal.fuzzyZero() || height - own.rounding() < -own.solid->skin) {
    return edge; // It reaches through that face's plane already, as a large ball does on rough ground.
  }
  return {edge.obstacle, {normal, lowest - normal * height, height - own.rounding()}, edge.shift, edge.reach};
}

void ContactFinder::decide_the_rest() {
  candidates.clear();
  for (size_t i = 0; i < obstacles.size(); i++) {
    if (obstacles[i].barrier == undecided) {
      obstacles[i].barrier = barrier_before(obstacles[i]);
    }
    if (obstacles[i].barrier == undecided) {
      try_edges(i);
    }
  }
  const auto rank = [](const Barrier &barrier) {
    return std::pair(barrier.separation.distance + barrier.shift.length(), barrier.obstacle);
  };
  std::sort(candidates.begin(), candidates.end(),
            [&](const Barrier &a, const Barrier &b) { return rank(a) < rank(b); });
  for (const Barrier &candidate : candidates) {
    Obstacle &obstacle = obstacles[candidate.obstacle];
    obstacle.barrier = barrier_before(obstacle);
    if (obstacle.barrier == undecided) {
      obstacle.barrier = int(barriers.size());
      barriers.push_back(smoothed(candidate));
    }
  }
}

// Of `spans`, it keeps the outline of those that touch, and the outline and the nearest of those that are yet to.
void ContactFinder::add_patch(const Barrier &barrier, Rigid &other, Contacts &contacts) {
  const btVector3 &normal = barrier.separation.normal;
  const btVector3 other_centre = to_bullet(cc_sub(other.centre, body->centre));
  const btScalar other_rounding = other.solid ? other.solid->rounding : 0;
  // A turntable carries along the chord of its step. Along the tangent, its cargo would spiral off.
  const btVector3 half_turn = other.object.getAngularVelocity() * (is_dynamic(other.source) ? 0 : dt / 2);
  const auto gap_at = [&](const Span &span) {
    const btScalar gap = span.height - own.rounding() - other_rounding - normal.dot(barrier.shift);
    return barrier.shift.isZero() ? gap : btMax(gap, btScalar(0));
  };
  const auto add = [&](int index) {
    const Span &span = spans[size_t(index)];
    const btVector3 other_arm = span.point + normal * other_rounding - other_centre;
    contacts.points.push_back({span.point + normal * (span.height - own.rounding()) - barrier.shift,
                               other_arm + half_turn.cross(other_arm),
                               gap_at(span),
                               {0, 0, 0}});
  };
  const btScalar least = std::min_element(spans.begin(), spans.end(), is_lower)->height;
  Outline touching(normal, skew_across(normal));
  Outline coming = touching;
  int nearest = -1;
  for (int i = 0; i < int(spans.size()); i++) {
    const Span &span = spans[size_t(i)];
    if (gap_at(span) > barrier.reach) {
      continue;
    }
    const bool touches = span.height <= least + own.solid->flush();
    (touches ? touching : coming).offer(span.point, i);
    nearest = !touches && (nearest < 0 || is_lower(span, spans[size_t(nearest)])) ? i : nearest;
  }
  const size_t begin = contacts.points.size();
  touching.each(add);
  const bool rolls = contacts.points.size() - begin < 3;
  coming.each([&](int index) {
    add(index);
    nearest = index == nearest ? -1 : nearest;
  });
  if (nearest >= 0) {
    add(nearest);
  }
  if (contacts.points.size() > begin) {
    contacts.patches.push_back({body, &other, normal, begin, contacts.points.size(), rolls});
  }
}

// One for each body that has obstacles at or behind the barrier.
void ContactFinder::add_patches(int index, Contacts &contacts) {
  const Barrier &barrier = barriers[size_t(index)];
  const auto &[normal, point, distance] = barrier.separation;
  Convex moved = own;
  moved.centre = barrier.shift;
  const Feature underside = moved.feature(-normal, -normal);
  for (size_t i = 0; i < obstacles.size();) {
    Rigid &other = *obstacles[i].owner;
    spans.clear();
    for (; i < obstacles.size() && obstacles[i].owner == &other; i++) {
      const Convex &convex = obstacles[i].convex;
      if (obstacles[i].barrier == index) {
        add_overlap(underside, convex.feature(normal, lead_of(convex, normal, point)), normal, spans);
      }
    }
    if (const Obstacle &front = obstacles[barrier.obstacle]; front.owner == &other) {
      // The nearest points count too, if the features have missed them.
      const Span nearest = {point - normal * front.convex.rounding(),
                            distance + own.rounding() + front.convex.rounding()};
      const btScalar flush = nearest.height + own.solid->flush();
      if (std::none_of(spans.begin(), spans.end(), [&](const Span &span) { return span.height <= flush; })) {
        spans.push_back(nearest);
      }
    }
    if (!spans.empty()) {
      add_patch(barrier, other, contacts);
    }
  }
}

void ContactFinder::meet_obstacles(const Solid &solid, Contacts &contacts) {
  own.solid = &solid;
  travel = body->foreseen * dt;
  barriers.clear();
  for (size_t i = 0; i < obstacles.size(); i++) {
    try_face(i);
  }
  slide_along_faces();
  decide_the_rest();
  for (int i = 0; i < int(barriers.size()); i++) {
    add_patches(i, contacts);
  }
}

void ContactFinder::find(Rigid &body, const std::vector<Rigid *> &others, btScalar dt, Contacts &contacts) {
  this->body = &body;
  this->dt = dt;
  own = {&*body.solid, body.rotation, {0, 0, 0}};
  obstacles.clear();
  btScalar fastest = 0;
  for (Rigid *other : others) {
    gather(*other);
    fastest = btMax(fastest, body.foreseen.distance(other->foreseen));
  }
  meet_obstacles(*body.solid, contacts);
  // A turn is foreseen only roughly, and a thin body that strikes with one end may swing the rest through. A ball
  // inside it cannot be fooled so, and keeps its centre on its own side of the level.
  const double radius = body.solid->inner_radius * kernel_share;
  if (body.source.fixed.shape->kind != CC_SHAPE_SPHERE && fastest * dt + body.margin > radius) {
    const cc_vec3 half = {radius, radius, radius};
    cc_shape kernel = {};
    kernel.kind = CC_SHAPE_SPHERE;
    kernel.low = cc_scale(half, -1);
    kernel.high = half;
    kernel.radius = radius;
    kernel.scale = {1, 1, 1};
    const auto is_loose = [](const Obstacle &obstacle) { return is_dynamic(obstacle.owner->source); };
    obstacles.erase(std::remove_if(obstacles.begin(), obstacles.end(), is_loose), obstacles.end());
    meet_obstacles(Solid(kernel, cc_vec(0, 0, 0), true), contacts);
  }
}

} // namespace cc
