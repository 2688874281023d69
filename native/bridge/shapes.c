/* Turns the collision shapes of a link into bodies of the world. */
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* m. A plane becomes a slab. */
static const double PLANE_WIDTH = 2e4, PLANE_DEPTH = 100;

/* m. The simulation's bounds include collision margins, so they may pass those of the shapes by this much. */
static const double BOUNDS_SLACK = 0.05;

static const cc_quat Y_TO_Z = {0.70710678118654752, 0, 0, 0.70710678118654752};

typedef struct reader {
  cc_bridge *bridge;
  ccb_mirror *mirror;
  int link, parts;
  cc_body_state state;
  double friction;
  cc_bounds covered; /* By the primitives read so far, in the link's frame. */
  cc_error *error;
} reader;

typedef struct points {
  double *xyz;
  size_t count;
} points;

void ccb_print_problem(void *context, cc_link link, const char *message) {
  (void)context;
  (void)fprintf(stderr, "Bullet body %d, link %d: %s\n", link.body, link.link, message);
}

static bool report(const reader *r, const char *message) {
  const cc_bridge_options *options = &r->bridge->options;
  cc_bridge_reporter *tell = options->report ? options->report : ccb_print_problem;
  tell(options->context, (cc_link){r->mirror->body, r->link}, message);
  return true;
}

static bool add_part(reader *r, cc_body_def def, ccb_pose local) {
  ccb_mirror *mirror = r->mirror;
  ccb_part *parts = ccb_grow(mirror->parts, mirror->part_count, sizeof *parts, r->error);
  if (!parts) {
    return false;
  }
  mirror->parts = parts;
  ccb_part part = {.link = r->link, .local = local};
  (void)snprintf(part.id, sizeof part.id, "bullet:%d:%d:%d", mirror->body, r->link, r->parts++);
  ccb_pose pose = ccb_place(&r->state, local);
  def.id = part.id;
  def.position = pose.position;
  def.rotation = pose.rotation;
  def.group = r->bridge->options.group;
  def.mask = r->bridge->options.mask;
  def.motion = CC_MOTION_KINEMATIC;
  def.mass = cc_clamp(mirror->mass, CC_MIN_MASS, CC_MAX_MASS);
  def.friction = cc_clamp(r->friction, 0, CC_MAX_FRICTION);
  cc_error refusal;
  cc_body *body = cc_world_add(r->bridge->world, &def, &refusal);
  if (!body) {
    char message[sizeof refusal.message + 32];
    (void)snprintf(message, sizeof message, "a shape is left out: %s", refusal.message);
    return report(r, message);
  }
  cc_world_mirror(r->bridge->world, body, mirror->mass > 0);
  parts[mirror->part_count++] = part;
  return true;
}

static void cover(reader *r, ccb_pose local, cc_vec3 half) {
  cc_basis basis = cc_basis_of(local.rotation);
  half = cc_rotate_extents(&basis, half);
  r->covered.low = cc_lowest(r->covered.low, cc_sub(local.position, half));
  r->covered.high = cc_highest(r->covered.high, cc_add(local.position, half));
}

static bool add_plane(reader *r, cc_vec3 normal, ccb_pose local) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_BOX);
  def.size = cc_vec(PLANE_WIDTH, PLANE_DEPTH, PLANE_WIDTH);
  local.rotation = cc_quat_product(local.rotation, cc_quat_from_up(cc_unit_or(normal, cc_vec(0, 0, 1))));
  ccb_pose plane = ccb_place(&r->state, local);
  double height = 0;
  if (!ccb_measure_plane(r->bridge, (cc_link){r->mirror->body, r->link}, plane.position, cc_basis_of(plane.rotation).y,
                         &height)) {
    return report(r, "a plane is left out: the client API does not tell where it is");
  }
  local.position = cc_add_scaled(local.position, cc_basis_of(local.rotation).y, height - PLANE_DEPTH / 2);
  return add_part(r, def, local);
}

static bool add_primitive(reader *r, const struct b3CollisionShapeData *shape) {
  const double *size = shape->m_dimensions;
  ccb_pose local = {ccb_vec(shape->m_localCollisionFrame), ccb_quat(shape->m_localCollisionFrame + 3)};
  cc_body_def def = cc_body_defaults(CC_SHAPE_BOX);
  switch (shape->m_collisionGeometryType) {
  case GEOM_PLANE:
    return add_plane(r, ccb_vec(size), local);
  case GEOM_BOX:
    def.size = ccb_vec(size);
    break;
  case GEOM_SPHERE:
    def.shape = CC_SHAPE_SPHERE;
    def.radius = size[0];
    def.size = cc_scale(cc_vec(2, 2, 2), def.radius);
    break;
  case GEOM_CAPSULE:
  case GEOM_CYLINDER:
    def.shape = shape->m_collisionGeometryType == GEOM_CAPSULE ? CC_SHAPE_CAPSULE : CC_SHAPE_CYLINDER;
    def.radius = size[1];
    def.height = size[0] + (def.shape == CC_SHAPE_CAPSULE ? 2 * def.radius : 0);
    def.size = cc_vec(2 * def.radius, def.height, 2 * def.radius);
    local.rotation = cc_quat_product(local.rotation, Y_TO_Z);
    break;
  default:
    return report(r, "a shape of an unknown type is left out");
  }
  cover(r, local, cc_scale(def.size, 0.5));
  return add_part(r, def, local);
}

/* The corners of one child of the link's shape, or at -1 of all, in the link's frame. */
static bool fetch_points(const reader *r, int child, points *found) {
  b3SharedMemoryCommandHandle command = b3GetMeshDataCommandInit(r->bridge->client, r->mirror->body, r->link);
  if (child >= 0) {
    b3GetMeshDataSetCollisionShapeIndex(command, child);
  }
  struct b3MeshData mesh = {0};
  if (ccb_run(r->bridge, command, CMD_REQUEST_MESH_DATA_COMPLETED)) {
    b3GetMeshData(r->bridge->client, &mesh);
  }
  found->count = (size_t)mesh.m_numVertices;
  found->xyz = ccb_grow(NULL, found->count, 3 * sizeof(double), r->error);
  for (size_t i = 0; found->xyz && i < found->count; i++) {
    const double corner[] = {mesh.m_vertices[i].x, mesh.m_vertices[i].y, mesh.m_vertices[i].z};
    memcpy(found->xyz + 3 * i, corner, sizeof corner);
  }
  return found->xyz != NULL;
}

static bool add_hull(reader *r, const points *corners) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_HULL);
  def.vertices = corners->xyz;
  def.vertex_count = corners->count;
  return add_part(r, def, (ccb_pose){{0, 0, 0}, {0, 0, 0, 1}});
}

static void take_out(points *all, const points *run) {
  const size_t vertex_bytes = 3 * sizeof(double);
  for (size_t i = 0; i + run->count <= all->count; i++) {
    if (memcmp(all->xyz + 3 * i, run->xyz, run->count * vertex_bytes) == 0) {
      all->count -= run->count;
      memmove(all->xyz + 3 * i, all->xyz + 3 * (i + run->count), (all->count - i) * vertex_bytes);
      return;
    }
  }
}

/* The API uses a child's number at every level of a nested compound, so some hulls come only among all the corners. */
static bool add_meshes(reader *r, int children, int meshes) {
  points rest;
  bool fine = fetch_points(r, -1, &rest);
  for (int child = 0; fine && child < children && rest.count > 0; child++) {
    points piece;
    fine = fetch_points(r, child, &piece);
    if (fine && piece.count > 0) {
      take_out(&rest, &piece);
      fine = add_hull(r, &piece);
      meshes--;
    }
    free(piece.xyz);
  }
  if (fine && rest.count > 0) {
    fine = report(r, "the client API does not tell the pieces of its meshes apart: one hull stands for the rest of "
                     "the convex ones, and any concave one is left out") &&
           add_hull(r, &rest);
  } else if (fine && meshes > 0) {
    report(r, "a concave mesh is left out: the client API gives none of its triangles");
  }
  free(rest.xyz);
  return fine;
}

/* The API passes over the shapes that it cannot describe. Only the link's bounds give them away. */
static bool has_hidden_shape(const reader *r) {
  double low[3];
  double high[3];
  b3SharedMemoryStatusHandle status =
      ccb_run(r->bridge, b3RequestCollisionInfoCommandInit(r->bridge->client, r->mirror->body),
              CMD_REQUEST_COLLISION_INFO_COMPLETED);
  if (!status || !b3GetStatusAABB(status, r->link, low, high)) {
    return false;
  }
  cc_basis basis = cc_basis_of(r->state.rotation);
  cc_vec3 size = cc_highest(cc_sub(r->covered.high, r->covered.low), cc_vec(0, 0, 0));
  cc_vec3 excess = cc_sub(cc_sub(ccb_vec(high), ccb_vec(low)), cc_rotate_extents(&basis, size));
  return cc_max(excess.x, cc_max(excess.y, excess.z)) > BOUNDS_SLACK;
}

static bool add_shapes(reader *r) {
  struct b3CollisionShapeInformation shapes = {0};
  b3GetCollisionShapeInformation(r->bridge->client, &shapes);
  int meshes = 0;
  bool bounded = true;
  for (int i = 0; i < shapes.m_numCollisionShapes; i++) {
    const struct b3CollisionShapeData *shape = &shapes.m_collisionShapeData[i];
    bounded = bounded && shape->m_collisionGeometryType != GEOM_PLANE;
    if (shape->m_collisionGeometryType == GEOM_MESH) {
      meshes++;
    } else if (!add_primitive(r, shape)) {
      return false;
    }
  }
  if (meshes > 0) {
    return add_meshes(r, shapes.m_numCollisionShapes, meshes);
  }
  return !bounded || !has_hidden_shape(r) ||
         report(r, "a shape that the client API does not describe, such as a heightfield, is left out");
}

bool ccb_read_link(cc_bridge *bridge, ccb_mirror *mirror, int link, cc_error *error) {
  cc_vec3 endless = cc_vec(INFINITY, INFINITY, INFINITY);
  reader r = {
      .bridge = bridge, .mirror = mirror, .link = link, .covered = {endless, cc_scale(endless, -1)}, .error = error};
  struct b3DynamicsInfo dynamics = ccb_dynamics(bridge, mirror->body, link);
  if (dynamics.m_bodyType != BT_MULTI_BODY) {
    return report(&r,
                  "it is left out: the client API gives no shapes of a soft body, or of one in maximal coordinates");
  }
  r.friction = dynamics.m_lateralFrictionCoeff;
  b3SharedMemoryStatusHandle status = ccb_request_state(bridge, mirror->body, NULL);
  if (!status) {
    return report(&r, "it is left out: the client API gives no state of its body");
  }
  r.state = ccb_link_state(bridge, status, link);
  if (!ccb_run(bridge, b3InitRequestCollisionShapeInformation(bridge->client, mirror->body, link),
               CMD_COLLISION_SHAPE_INFO_COMPLETED)) {
    return report(&r, "it is left out: the client API gives none of its shapes");
  }
  return add_shapes(&r);
}
