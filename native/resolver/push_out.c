/* Recovery from a shallow overlap: all the contacts' planes, solved together. */
#include "resolver/passes.h"
#include "resolver/short_ray.h"

enum { PUSHES = 16 };

bool cc_crosses_surface(cc_mover *mover, cc_size size, vec3s from, vec3s to) {
  vec3s way = glms_vec3_sub(to, from);
  float length = glms_vec3_norm(way);
  cc_short_ray_hit hit;
  return length > size.radius / 2 &&
         cc_short_ray(&mover->scene, cc_raised(from, size.height / 2), glms_vec3_scale(way, 1 / length), length, &hit);
}

/* Walkable ground lifts straight up, so that a character placed on a slope stays where it was placed. */
static cc_plane plane_of(const cc_mover *mover, const cc_contact *contact, vec3s moved) {
  bool lifts = contact->on_face && cc_is_walkable(mover, contact->normal);
  vec3s normal = lifts ? cc_local(0, 1, 0) : contact->normal;
  return (cc_plane){normal, (lifts ? contact->gap / contact->normal.y : contact->gap) - glms_vec3_dot(normal, moved)};
}

bool cc_push_out(cc_mover *mover, cc_size size, vec3s *feet) {
  cc_plane planes[PUSHES];
  vec3s moved = glms_vec3_zero();
  float limit = size.radius;
  cc_touch touch;
  for (int count = 0; cc_scene_deepest(&mover->scene, size, glms_vec3_add(*feet, moved), CC_TOUCH, &touch); count++) {
    if (count == PUSHES || touch.contact.pierced) {
      return false;
    }
    planes[count] = plane_of(mover, &touch.contact, moved);
    limit = glm_max(limit, cc_push_limit(size, &touch.contact));
    cc_vec3 push = {0, 0, 0};
    if (!cc_confine_cut(mover, &planes[count]) || !cc_planes_solve(planes, count + 1, &push) ||
        cc_length(push) > limit) {
      return false;
    }
    moved = cc_narrow(push);
  }
  vec3s end = glms_vec3_add(*feet, moved);
  if (cc_crosses_surface(mover, size, *feet, end)) {
    return false;
  }
  *feet = end;
  return true;
}

bool cc_push_out_within(cc_mover *mover, float limit) {
  vec3s feet = mover->feet;
  bool freed = cc_push_out(mover, mover->size, &feet) && glms_vec3_distance(feet, mover->feet) <= limit;
  mover->feet = freed ? feet : mover->feet;
  return freed;
}
