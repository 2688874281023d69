#include "world/one_way.h"

#include "world/gather.h"
#include "world/store.h"

/* m. A foot that is no deeper in a top than it may rest in any ground is still on it. */
static const double SLACK = CC_DEEPEST_TOUCH;

/* The point of a face that is nearest to the foot's centre, measured from there, and the face's outward normal. */
typedef struct nearest {
  cc_vec3 offset, normal;
} nearest;

cc_foot cc_foot_at(cc_vec3 feet, cc_vec3 up, double radius, double walkable) {
  /* An edge that meets the ball at a walkable slope lifts it. A higher one would be a wall. */
  return (cc_foot){.radius = radius,
                   .centre = cc_add_scaled(feet, up, radius),
                   .up = up,
                   .walkable = walkable,
                   .slides = true,
                   .sole = {up, -radius * walkable}};
}

cc_vec3 cc_wound_normal(const cc_shape *shape, uint32_t face) {
  return cc_unit_or(cc_shape_normal(shape, face), cc_vec(1, 0, 0));
}

/* A sheet has no inside, so whichever side is up is its top. */
static cc_vec3 outward_normal(const cc_body *body, uint32_t face, cc_vec3 up) {
  cc_vec3 normal = cc_wound_normal(&body->shape, face);
  int side = body->outward ? body->outward[face] : body->shape.kind == CC_SHAPE_HULL;
  return side < 0 || (side == 0 && cc_dot(normal, up) < 0) ? cc_scale(normal, -1) : normal;
}

static nearest on_triangle(const cc_body *body, uint32_t face, cc_vec3 centre, cc_vec3 up) {
  nearest found = {cc_sub(cc_shape_corner(&body->shape, face, 0), centre), outward_normal(body, face, up)};
  int turns = 0;
  for (int i = 0; i < 3; i++) {
    cc_vec3 from = cc_sub(cc_shape_corner(&body->shape, face, i), centre);
    cc_vec3 to = cc_sub(cc_shape_corner(&body->shape, face, (i + 1) % 3), centre);
    cc_vec3 point = cc_nearest_on_edge(from, to);
    found.offset = cc_dot(point, point) < cc_dot(found.offset, found.offset) ? point : found.offset;
    turns += cc_dot(cc_cross(from, to), found.normal) > 0 ? 1 : -1;
  }
  if (turns == 3 || turns == -3) {
    found.offset = cc_scale(found.normal, cc_dot(found.normal, found.offset));
  }
  return found;
}

static nearest on_box(const cc_shape *box, uint32_t face, cc_vec3 centre) {
  double sign = face % 2 ? 1 : -1;
  cc_vec3 normal = {face / 2 == 0 ? sign : 0, face / 2 == 1 ? sign : 0, face / 2 == 2 ? sign : 0};
  cc_vec3 point = cc_lowest(cc_highest(centre, box->low), box->high);
  point = cc_add_scaled(point, normal, cc_dot(cc_abs(normal), box->high) - cc_dot(normal, point));
  return (nearest){cc_sub(point, centre), normal};
}

static nearest on_round(const cc_shape *shape, cc_vec3 centre, cc_vec3 up) {
  cc_round round = cc_round_of(shape, cc_vec(0, 0, 0), cc_vec(0, 1, 0));
  cc_round_offset offset = cc_round_offset_of(&round, centre);
  return (nearest){cc_scale(offset.normal, -offset.distance),
                   offset.on_rim ? cc_round_rim_face(&round, offset.normal, up) : offset.normal};
}

/* The foot's centre in the body's own frame. */
static cc_vec3 centre_in(const cc_foot *foot, const cc_body *body) {
  if (foot->before_step && cc_is_stepped(body->motion, body->character)) {
    cc_basis before = cc_basis_of(body->journey->start.rotation);
    return cc_unrotate(&before, cc_sub(foot->centre, body->journey->start.position));
  }
  return cc_unrotate(&body->basis, cc_sub(foot->centre, body->position));
}

static nearest nearest_of(const cc_foot *foot, const cc_body *body, uint32_t face) {
  cc_vec3 centre = centre_in(foot, body);
  cc_vec3 up = cc_unrotate(&body->basis, foot->up);
  nearest found = body->shape.kind == CC_SHAPE_BOX ? on_box(&body->shape, face, centre)
                  : body->shape.triangle_count > 0 ? on_triangle(body, face, centre, up)
                                                   : on_round(&body->shape, centre, up);
  return (nearest){cc_rotate(&body->basis, found.offset), cc_rotate(&body->basis, found.normal)};
}

static bool is_top(const cc_foot *foot, const nearest *face) {
  return cc_dot(face->normal, foot->up) >= cc_min(foot->walkable, CC_TOP_COSINE);
}

static bool is_entered(const cc_foot *foot, const nearest *face) {
  return cc_length(face->offset) < foot->radius - SLACK;
}

static bool is_under(cc_level level, const nearest *face) {
  return cc_is_zero(level.normal) || cc_dot(level.normal, face->offset) < level.height - SLACK;
}

/* Such an edge is a seam of what the foot is passing through, or lies higher still and is not what it stands on. */
static bool is_past_lid(const cc_foot *foot, const nearest *face) {
  bool is_in_plane = cc_dot(foot->lid.normal, face->offset) < foot->lid.height + SLACK;
  bool is_higher = cc_dot(face->offset, foot->up) > foot->lid_height && !(foot->stood && is_under(foot->sole, face));
  return !is_under(foot->lid, face) && (is_in_plane || is_higher);
}

/* As the body sees it. */
static bool heads_for(const cc_foot *foot, const cc_body *body, const nearest *face) {
  cc_vec3 heading = foot->heading;
  if (foot->before_step) {
    cc_vec3 moved_with = cc_add(body->position, cc_rotate(&body->basis, centre_in(foot, body)));
    heading = cc_add(heading, cc_sub(foot->centre, moved_with));
  }
  return cc_dot(cc_add_scaled(heading, foot->up, -cc_dot(heading, foot->up)), face->offset) > CC_NOISE * CC_NOISE;
}

bool cc_face_holds(const cc_foot *foot, const cc_body *body, uint32_t face) {
  nearest found = nearest_of(foot, body, face);
  if (!is_top(foot, &found) || is_entered(foot, &found) || !is_under(foot->opening, &found)) {
    return false;
  }
  bool may_hold = foot->slides || cc_dot(found.normal, foot->up) >= foot->walkable;
  if (may_hold && -cc_dot(found.offset, found.normal) >= foot->radius - SLACK) {
    return true;
  }
  /* What is left are edges beside the foot. */
  return cc_dot(found.offset, foot->up) < 0 && !is_past_lid(foot, &found) &&
         (body == foot->floor || is_under(foot->sole, &found) ||
          (may_hold && !foot->walks && !heads_for(foot, body, &found)));
}

typedef struct lid_search {
  const cc_world *world;
  const cc_foot *foot;
  const cc_body *body; /* The one being read. */
  cc_source source;
  cc_level lid;
  double height;
  bool brushes;
} lid_search;

static void try_faces(void *context, const uint32_t *faces, size_t count) {
  lid_search *s = context;
  for (size_t i = 0; i < count; i++) {
    nearest found = nearest_of(s->foot, s->body, faces[i]);
    if (!is_top(s->foot, &found)) {
      continue;
    }
    if (!is_entered(s->foot, &found)) {
      s->brushes |= cc_length(found.offset) < s->foot->radius + SLACK && !is_under(s->foot->sole, &found);
      continue;
    }
    cc_source source = {s->body, faces[i], true};
    double height = cc_dot(found.offset, s->foot->up);
    if (!s->source.body || height < s->height || (height == s->height && cc_source_before(source, s->source))) {
      s->source = source;
      s->lid = (cc_level){found.normal, cc_dot(found.normal, found.offset)};
      s->height = height;
    }
  }
}

static void try_body(void *context, const cc_body *body) {
  static const uint32_t BOX_FACES[] = {0, 1, 2, 3, 4, 5};
  lid_search *s = context;
  s->body = body;
  if (body->one_way && body->shape.triangle_count > 0) {
    double radius = s->foot->radius + SLACK;
    cc_reach reach = {centre_in(s->foot, body), {radius, radius, radius}, {0, 0, 0}};
    cc_world_visit_triangles(s->world, body, &reach, try_faces, s);
  } else if (body->one_way) {
    try_faces(s, BOX_FACES, body->shape.kind == CC_SHAPE_BOX ? 6 : 1);
  }
}

static cc_level opening_of(const cc_foot *foot, const cc_world *world, const cc_body *self) {
  const cc_body *body = self && self->opening.key ? cc_world_find_key(world, self->opening.key) : NULL;
  if (!body) {
    return (cc_level){{0, 0, 0}, 0};
  }
  const cc_opening *opening = &self->opening;
  return (cc_level){cc_rotate(&body->basis, opening->normal),
                    cc_dot(opening->normal, cc_sub(opening->point, centre_in(foot, body)))};
}

const cc_body *cc_foot_survey(cc_foot *foot, const cc_world *world, const cc_filter *filter) {
  lid_search s = {.world = world, .foot = foot};
  double half = foot->radius + SLACK + (foot->before_step ? cc_min(world->furthest_step, CC_MAX_TRAVEL) : 0);
  cc_reach reach = {foot->centre, {half, half, half}, {0, 0, 0}};
  cc_world_visit_bodies(world, &reach, filter, try_body, &s);
  foot->lid = s.lid;
  foot->lid_height = s.height;
  foot->brushes = s.brushes;
  foot->opening = opening_of(foot, world, filter ? filter->self : NULL);
  return s.source.body;
}

bool cc_ray_lands(const cc_body *body, uint32_t face, const cc_ray *ray, const cc_ray_hit *hit, cc_vec3 up) {
  if (cc_dot(hit->normal, up) < CC_TOP_COSINE) {
    return false;
  }
  if (!cc_is_convex(body)) {
    return cc_dot(outward_normal(body, face, up), hit->normal) > 0;
  }
  /* One that starts inside a solid hits it at once, against its own direction. */
  cc_vec3 way_out;
  cc_vec3 origin = cc_add(body->position, cc_rotate(&body->basis, ray->origin));
  return hit->distance > 0 || cc_solid_exit(body, origin, origin, &way_out) <= SLACK;
}
