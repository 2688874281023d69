#include "bullet/contacts.hpp"

#include "bullet/convert.hpp"
#include "geometry/invariants.h"

#include <btBulletCollisionCommon.h>

namespace cc {
namespace {

// How far a foreseen contact lets a body in, so that Bullet finds the real one in the next step. Metres.
constexpr btScalar allowed_depth = btScalar(0.002);

// A body no deeper than this through a triangle's plane lies on the triangle. Metres.
constexpr btScalar resting_depth = btScalar(0.01);

// How near a face a corner gets a contact, which only keeps it from going further than that face. Metres.
constexpr btScalar corner_reach = btScalar(0.05);
constexpr btScalar corner_inset = btScalar(0.03);

void turn_to_face(btManifoldPoint &point, const btCollisionObject &body, const btCollisionObject &mesh) {
  const cc_shape &shape = *static_cast<const Rigid *>(mesh.getUserPointer())->source->fixed.shape;
  CC_ASSERT(point.m_index1 >= 0 && uint32_t(point.m_index1) < shape.triangle_count);
  const uint32_t *indices = &shape.indices[3 * size_t(point.m_index1)];
  const auto corner = [&](int i) { return mesh.getWorldTransform() * to_bullet(shape.vertices[indices[i]]); };
  const btTransform &pose = body.getWorldTransform();
  btVector3 normal = (corner(1) - corner(0)).cross(corner(2) - corner(0));
  normal.safeNormalize();
  normal *= normal.dot(pose.getOrigin() - corner(0)) < 0 ? -1 : 1;
  const auto &convex = *static_cast<const btConvexShape *>(body.getCollisionShape());
  const btVector3 lowest = pose * convex.localGetSupportingVertex(-normal * pose.getBasis());
  if (normal.dot(lowest - corner(0)) < -resting_depth) {
    return;
  }
  point.m_normalWorldOnB = normal;
  point.m_distance1 = normal.dot(point.m_positionWorldOnA - corner(0)) - mesh.getCollisionShape()->getMargin();
  point.m_positionWorldOnB = point.m_positionWorldOnA - normal * point.m_distance1;
  point.m_localPointB = mesh.getWorldTransform().invXform(point.m_positionWorldOnB);
}

// Finds the triangle that a corner lies on, in the mesh's frame.
struct Underfoot : btTriangleCallback {
  Underfoot(const btVector3 &corner, const btVector3 &centre) : corner(corner), centre(centre) {}

  void processTriangle(btVector3 *triangle, int /*part*/, int /*index*/) override {
    btVector3 face = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
    face.safeNormalize();
    for (int i = 0; i < 3; i++) {
      if ((triangle[(i + 1) % 3] - triangle[i]).cross(corner - triangle[i]).dot(face) < -SIMD_EPSILON) {
        return;
      }
    }
    face *= face.dot(centre - triangle[0]) < 0 ? -1 : 1;
    const btScalar height = face.dot(corner - triangle[0]);
    if (height >= -resting_depth && height < gap) {
      gap = height;
      normal = face;
    }
  }

  btVector3 corner, centre, normal{0, 0, 0};
  btScalar gap = corner_reach;
};

// The face is chosen by a point a little inside the corner. So crates of one size meet, though their corners lie on
// each other's edges, and the side of the next box in a floor stops nothing.
bool find_box_face(const btBoxShape &box, const btVector3 &corner, const btVector3 &centre, btVector3 &normal,
                   btScalar &gap) {
  const btVector3 inside = corner + (centre - corner).safeNormalize() * corner_inset;
  const btVector3 gaps = inside.absolute() - box.getHalfExtentsWithMargin();
  const int axis = gaps.maxAxis();
  normal.setZero();
  normal[axis] = inside[axis] < 0 ? -1 : 1;
  gap = normal.dot(corner) - box.getHalfExtentsWithMargin()[axis];
  return gap > 0 && gap < corner_reach && btMax(gaps[(axis + 1) % 3], gaps[(axis + 2) % 3]) < -allowed_depth;
}

// In the shape's frame.
bool find_face(const btCollisionShape &shape, const btVector3 &corner, const btVector3 &centre, btVector3 &normal,
               btScalar &gap) {
  if (!shape.isConcave()) {
    return shape.getShapeType() == BOX_SHAPE_PROXYTYPE &&
           find_box_face(static_cast<const btBoxShape &>(shape), corner, centre, normal, gap);
  }
  Underfoot found(corner, centre);
  const btVector3 around(corner_reach, corner_reach, corner_reach);
  static_cast<const btConcaveShape &>(shape).processAllTriangles(&found, corner - around, corner + around);
  normal = found.normal;
  gap = found.gap - shape.getMargin();
  return found.gap < corner_reach;
}

// Keeps the first surface that the travel would end too deep in.
struct FirstImpact : btCollisionWorld::ConvexResultCallback {
  explicit FirstImpact(const btVector3 &travel) : travel(travel) {}

  btScalar addSingleResult(btCollisionWorld::LocalConvexResult &hit, bool /*in_world_space*/) override {
    if (-hit.m_hitNormalLocal.dot(travel) * (1 - hit.m_hitFraction) > allowed_depth) {
      m_closestHitFraction = hit.m_hitFraction;
      normal = hit.m_hitNormalLocal;
    }
    return m_closestHitFraction;
  }

  btVector3 travel, normal{0, 0, 0};
};

} // namespace

void smooth_mesh_contacts(btPersistentManifold &manifold) {
  // Bullet puts the mesh second.
  if (manifold.getBody1()->getCollisionShape()->isConcave()) {
    for (int i = 0; i < manifold.getNumContacts(); i++) {
      turn_to_face(manifold.getContactPoint(i), *manifold.getBody0(), *manifold.getBody1());
    }
  }
}

void find_corner_contacts(const btRigidBody &body, const btRigidBody &other, std::vector<btManifoldPoint> &contacts) {
  if (!body.getCollisionShape()->isPolyhedral()) {
    return;
  }
  const auto &solid = *static_cast<const btPolyhedralConvexShape *>(body.getCollisionShape());
  const btTransform &frame = other.getWorldTransform();
  const btTransform pose = frame.inverseTimes(body.getWorldTransform());
  const btScalar margin = solid.getShapeType() == BOX_SHAPE_PROXYTYPE ? 0 : solid.getMargin();
  for (int i = 0; i < solid.getNumVertices() && solid.getNumVertices() <= most_corners; i++) {
    btVector3 corner;
    solid.getVertex(i, corner);
    const btVector3 there = pose * corner;
    btVector3 normal;
    btScalar gap = 0;
    if (find_face(*other.getCollisionShape(), there, pose.getOrigin(), normal, gap)) {
      btManifoldPoint &contact = contacts.emplace_back(corner, there, frame.getBasis() * normal, gap - margin);
      contact.m_positionWorldOnA = contact.m_positionWorldOnB = frame * there;
      contact.m_combinedFriction = btManifoldResult::calculateCombinedFriction(&body, &other);
    }
  }
}

bool foresee_contact(const btRigidBody &body, const btRigidBody &other, btScalar dt, btManifoldPoint &contact) {
  const btTransform &from = body.getWorldTransform();
  const btVector3 arm = from.getOrigin() - other.getCenterOfMassPosition();
  FirstImpact impact((body.getLinearVelocity() - other.getVelocityInLocalPoint(arm)) * dt);
  if (impact.travel.length() <= allowed_depth) {
    return false;
  }
  const btTransform to(from.getBasis(), from.getOrigin() + impact.travel);
  btCollisionWorld::objectQuerySingle(static_cast<const btConvexShape *>(body.getCollisionShape()), from, to,
                                      const_cast<btRigidBody *>(&other), other.getCollisionShape(),
                                      other.getWorldTransform(), impact, allowed_depth);
  if (!impact.hasHit() || impact.m_closestHitFraction <= 0) {
    return false;
  }
  // It acts through the body's centre: one point of a face that lands flat would spin it.
  const btScalar gap = -impact.normal.dot(impact.travel) * impact.m_closestHitFraction;
  contact =
      btManifoldPoint(btVector3(0, 0, 0), other.getWorldTransform().invXform(from.getOrigin()), impact.normal, gap);
  contact.m_positionWorldOnA = contact.m_positionWorldOnB = from.getOrigin();
  return true;
}

} // namespace cc
