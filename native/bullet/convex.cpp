#include "bullet/convex.hpp"

#include "bullet/convert.hpp"
#include "geometry/mesh.h"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

namespace cc {
namespace {

// Metres. Thicker: a hull, which is rounded outward, shows a gap. Thinner: the cores of a stack overlap.
constexpr btScalar thickest_skin = btScalar(0.001);
constexpr btScalar skin_share = btScalar(0.1); // Of the inner radius, for small bodies.

// A lead with less than this across a face is noise, which would turn the octagon from step to step.
constexpr btScalar least_lead = btScalar(0.01);

// A hull's corner belongs to a face if it is this near its plane, as a share of the outer radius.
constexpr btScalar flatness = btScalar(1e-4);

btScalar sign_of(btScalar value) {
  return value < 0 ? -1 : 1;
}

Outline outline_toward(const btVector3 &normal, const btVector3 &lead) {
  const btVector3 across = lead - normal * normal.dot(lead);
  return {normal, across.length() > least_lead ? across.normalized() : skew_across(normal)};
}

// Shows a core to Bullet's searches, which ask only for its support.
class Core final : public btConvexInternalShape {
public:
  Core(const Convex &convex, const btVector3 &shift) : convex(convex), shift(shift) {
    m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
    m_collisionMargin = convex.rounding();
  }

  btVector3 localGetSupportingVertexWithoutMargin(const btVector3 &direction) const override {
    return convex.support(direction) + shift;
  }

  void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3 *directions, btVector3 *points,
                                                         int count) const override {
    for (int i = 0; i < count; i++) {
      points[i] = localGetSupportingVertexWithoutMargin(directions[i]);
    }
  }

  void calculateLocalInertia(btScalar /*mass*/, btVector3 &inertia) const override {
    inertia.setZero();
  }

  const char *getName() const override {
    return "Core";
  }

private:
  const Convex &convex;
  btVector3 shift;
};

} // namespace

Outline::Outline(const btVector3 &normal, const btVector3 &lead) : lead(lead), side(normal.cross(lead)) {
  furthest.fill(-BT_LARGE_FLOAT);
  picked.fill(-1);
}

btVector3 Outline::direction(size_t index) const {
  constexpr btScalar cosines[directions] = {1, SIMDSQRT12, 0, -SIMDSQRT12, -1, -SIMDSQRT12, 0, SIMDSQRT12};
  return lead * cosines[index] + side * cosines[(index + 6) % directions];
}

void Outline::offer(const btVector3 &point, int number) {
  const btScalar x = lead.dot(point);
  const btScalar y = side.dot(point);
  const btScalar reaches[directions] = {x, x + y, y, y - x, -x, -x - y, -y, x - y};
  for (size_t i = 0; i < directions; i++) {
    if (reaches[i] > furthest[i]) {
      furthest[i] = reaches[i];
      picked[i] = number;
    }
  }
}

btVector3 skew_across(const btVector3 &normal) {
  btVector3 first;
  btVector3 second;
  btPlaneSpace1(normal, first, second);
  return first * btScalar(0.96) + second * btScalar(0.28);
}

Solid::Solid(const cc_shape &shape, cc_vec3 centre, bool loose) : shape(&shape) {
  const btVector3 extents = to_bullet(shape.high);
  const bool is_round = shape.kind == CC_SHAPE_SPHERE || shape.kind == CC_SHAPE_CAPSULE;
  if (shape.kind == CC_SHAPE_HULL) {
    take_hull(centre);
  } else {
    inner_radius = extents[extents.minAxis()];
    outer_radius = is_round                     ? extents.y()
                   : shape.kind == CC_SHAPE_BOX ? extents.length()
                                                : btVector3(extents.x(), extents.y(), 0).length();
  }
  skin = btMin(thickest_skin, inner_radius * skin_share);
  rounding = is_round ? btScalar(shape.radius) : loose ? skin : 0;
  half = extents - btVector3(rounding, rounding, rounding);
}

void Solid::take_hull(cc_vec3 centre) {
  corners.reserve(shape->vertex_count);
  normals.reserve(shape->triangle_count);
  for (uint32_t i = 0; i < shape->vertex_count; i++) {
    corners.push_back(to_bullet(cc_sub(cc_shape_vertex(shape, i), centre)));
    outer_radius = btMax(outer_radius, corners.back().length());
  }
  inner_radius = outer_radius;
  for (size_t i = 0; i < shape->triangle_count; i++) {
    normals.push_back(to_bullet(cc_unit_or(cc_shape_normal(shape, i), cc_vec(0, 1, 0))));
    inner_radius = btMin(inner_radius, btFabs(normals.back().dot(corners[cc_shape_index(shape, 3 * i)])));
  }
}

size_t Solid::furthest_corner(const btVector3 &direction) const {
  size_t best = 0;
  btScalar furthest = -BT_LARGE_FLOAT;
  for (size_t i = 0; i < corners.size(); i++) {
    if (const btScalar reach = direction.dot(corners[i]); reach > furthest) {
      furthest = reach;
      best = i;
    }
  }
  return best;
}

btVector3 Solid::support(const btVector3 &direction) const {
  if (shape->kind == CC_SHAPE_HULL) {
    return corners[furthest_corner(direction)];
  }
  if (shape->kind != CC_SHAPE_CYLINDER) {
    return half * btVector3(sign_of(direction.x()), sign_of(direction.y()), sign_of(direction.z()));
  }
  const btScalar across = btSqrt(direction.x() * direction.x() + direction.z() * direction.z());
  const btScalar scale = across > SIMD_EPSILON ? half.x() / across : 0;
  return {direction.x() * scale, sign_of(direction.y()) * half.y(), direction.z() * scale};
}

Feature Solid::box_feature(const btVector3 &direction) const {
  const int axis = direction.closestAxis();
  const btScalar sign = sign_of(direction[axis]);
  Feature face;
  face.normal[axis] = sign;
  for (int i = 0; i < 4; i++) {
    btVector3 corner = half;
    corner[axis] *= sign;
    corner[(axis + 1) % 3] *= i == 0 || i == 3 ? sign : -sign;
    corner[(axis + 2) % 3] *= i < 2 ? 1 : -1;
    face.add(corner);
  }
  return face;
}

Feature Solid::side_feature(const btVector3 &direction) const {
  Feature line;
  line.add(support(direction));
  if (half.y() > 0) {
    line.add(line[0] * btVector3(1, -1, 1));
  }
  return line;
}

Feature Solid::cap_feature(const btVector3 &direction, const btVector3 &lead) const {
  Feature face;
  face.normal.setY(sign_of(direction.y()));
  const Outline rim = outline_toward(face.normal, lead);
  for (size_t i = 0; i < Outline::directions; i++) {
    face.add(face.normal * half.y() + rim.direction(i) * half.x());
  }
  return face;
}

// Of the faces at the furthest corner, the one that is turned most that way.
Feature Solid::hull_feature(const btVector3 &direction, const btVector3 &lead) const {
  const size_t tip = furthest_corner(direction);
  Feature face;
  btScalar most_turned = -1;
  for (size_t i = 0; i < 3 * normals.size(); i++) {
    if (cc_shape_index(shape, i) == tip && normals[i / 3].dot(direction) > most_turned) {
      face.normal = normals[i / 3];
      most_turned = face.normal.dot(direction);
    }
  }
  if (face.normal.isZero()) {
    face.add(corners[tip]); // Its triangles were too thin to keep.
    return face;
  }
  Outline rim = outline_toward(face.normal, lead);
  for (size_t i = 0; i < corners.size(); i++) {
    if (face.normal.dot(corners[tip] - corners[i]) <= flatness * outer_radius) {
      rim.offer(corners[i], int(i));
    }
  }
  rim.each([&](int corner) { face.add(corners[size_t(corner)]); });
  return face;
}

Feature Solid::feature(const btVector3 &direction, const btVector3 &lead) const {
  if (shape->kind == CC_SHAPE_BOX) {
    return box_feature(direction);
  }
  if (shape->kind == CC_SHAPE_HULL) {
    return hull_feature(direction, lead);
  }
  const bool is_cap = shape->kind == CC_SHAPE_CYLINDER && btFabs(direction.y()) > SIMDSQRT12;
  return is_cap ? cap_feature(direction, lead) : side_feature(direction);
}

btVector3 Solid::front(const btVector3 &point) const {
  btVector3 normal(0, 0, 0);
  if (shape->kind == CC_SHAPE_BOX || shape->kind == CC_SHAPE_CYLINDER) {
    const int axis = shape->kind == CC_SHAPE_BOX ? (point.absolute() - half).maxAxis() : 1;
    normal[axis] = sign_of(point[axis]);
  }
  btScalar furthest = -BT_LARGE_FLOAT;
  for (size_t i = 0; i < normals.size(); i++) {
    if (const btScalar height = normals[i].dot(point - corners[cc_shape_index(shape, 3 * i)]); height > furthest) {
      furthest = height;
      normal = normals[i];
    }
  }
  return normal;
}

btVector3 Solid::sway(const btVector3 &spin) const {
  if (shape->kind == CC_SHAPE_BOX || shape->kind == CC_SHAPE_HULL) {
    return spin;
  }
  return half.isZero() ? half : spin * btVector3(1, 0, 1);
}

btVector3 Convex::support(const btVector3 &direction) const {
  return solid ? centre + rows * solid->support(direction * rows) : rows[(rows * direction).maxAxis()];
}

Feature Convex::feature(const btVector3 &direction, const btVector3 &lead) const {
  Feature found = solid ? solid->feature(direction * rows, lead * rows) : Feature();
  if (solid) {
    for (size_t i = 0; i < size_t(found.count); i++) {
      found.points[i] = centre + rows * found.points[i];
    }
    found.normal = rows * found.normal;
  } else {
    found.normal = (rows[1] - rows[0]).cross(rows[2] - rows[0]);
    const bool from_behind = found.normal.dot(direction) < 0;
    found.normal *= (from_behind ? -1 : 1) / btMax(found.normal.length(), SIMD_EPSILON * SIMD_EPSILON);
    found.add(rows[0]);
    found.add(rows[from_behind ? 2 : 1]);
    found.add(rows[from_behind ? 1 : 2]);
  }
  return found;
}

btVector3 Convex::front(const btVector3 &point) const {
  return solid ? rows * solid->front((point - centre) * rows) : feature(point - rows[0], point).normal;
}

bool find_separation(const Convex &first, const btVector3 &shift, const Convex &second, Separation &found) {
  const Core a(first, shift);
  const Core b(second, btVector3(0, 0, 0));
  const btTransform &unmoved = btTransform::getIdentity();
  btVector3 guess = second.solid ? first.centre + shift - second.centre : second.front(first.centre + shift);
  guess = guess.fuzzyZero() ? btVector3(0, 1, 0) : guess.normalized();
  btGjkEpaSolver2::sResults results;
  const auto has_normal = [&] { return cc_is_unit(from_bullet(results.normal)); };
  if (btGjkEpaSolver2::Distance(&a, unmoved, &b, unmoved, guess, results) && has_normal()) {
    found = {results.normal, results.witnesses[1] + results.normal * second.rounding(),
             results.distance - first.rounding() - second.rounding()};
  } else if (btGjkEpaSolver2::Penetration(&a, unmoved, &b, unmoved, guess, results) && has_normal()) {
    found = {results.normal, results.witnesses[1], results.distance};
  } else {
    return false;
  }
  return true;
}

} // namespace cc
