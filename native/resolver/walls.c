/* Wall slide: what walls do to the velocity, and the wall hit. */
#include "resolver/slide.h"

void cc_slide_clip_horizontal(const cc_slide *slide, cc_vec3 *velocity) {
  CC_ASSERT(slide->count <= CC_SLIDE_CUTS);
  cc_plane planes[CC_SLIDE_CUTS];
  int count = 0;
  for (int i = 0; i < slide->count; i++) {
    vec3s facing = slide->obstacles[i].contact.normal;
    vec3s normal = cc_flat(slide->planes[i].normal);
    if (glms_vec3_norm2(normal) > CC_PARALLEL) {
      /* Rising past a face that leans away opens as much room as it leans. */
      float room = glm_max(facing.y * (float)velocity->y, 0) / glm_max(glms_vec3_norm(cc_flat(facing)), CC_WALL_COSINE);
      planes[count++] = (cc_plane){glms_vec3_normalize(normal), room};
    }
  }
  cc_vec3 horizontal = cc_horizontal(*velocity);
  double speed = cc_length(horizontal);
  if (slide->jammed || !cc_planes_solve(planes, count, &horizontal) ||
      cc_length(horizontal) < CC_BLOCKED_SHARE * speed) {
    horizontal = cc_vec(0, 0, 0);
  }
  *velocity = cc_vec(horizontal.x, velocity->y, horizontal.z);
}

static int most_opposed(const cc_slide *slide, vec3s move) {
  int best = 0;
  for (int i = 1; i < slide->count; i++) {
    if (glms_vec3_dot(slide->planes[i].normal, move) < glms_vec3_dot(slide->planes[best].normal, move)) {
      best = i;
    }
  }
  return best;
}

/* For when another body takes the wall's place. In a corner, two do so in turns. */
static void keep_brushed(cc_result *result) {
  for (size_t i = 0; i < result->brushed_count; i++) {
    if (result->brushed[i].body == result->wall.body) {
      return;
    }
  }
  if (result->brushed_count < CC_MOST_BRUSHED) {
    result->brushed[result->brushed_count++] = result->wall;
  }
}

/* An edge or a level face has no normal that a script could kick off, so it gets the direction in which it pushes. */
void cc_report_wall(cc_mover *mover, const cc_slide *slide, vec3s move, double walked) {
  if (slide->count == 0) {
    return;
  }
  int index = most_opposed(slide, move);
  const cc_contact *contact = &slide->obstacles[index].contact;
  const cc_plane *plane = &slide->planes[index];
  bool is_wall = contact->on_face && !cc_is_walkable(mover, contact->normal) && contact->normal.y > -CC_CEILING_COSINE;
  float approach = glm_max(-glms_vec3_dot(plane->normal, move), FLT_MIN);
  double distance = walked + glms_vec3_norm(move) * glm_min(plane->gap / approach, 1);
  cc_hit *wall = &mover->result->wall;
  if (wall->body && wall->body != slide->obstacles[index].body) {
    keep_brushed(mover->result);
  }
  distance = wall->body == slide->obstacles[index].body ? wall->distance : distance;
  *wall = cc_scene_hit(&mover->scene, slide->obstacles[index].body, slide->obstacles[index].piece, contact->point,
                       is_wall ? contact->normal : plane->normal, distance);
  mover->result->blocked = mover->velocity.x == 0 && mover->velocity.z == 0;
}

void cc_wall_slide(cc_mover *mover, vec3s move, cc_slide *slide) {
  double walked = mover->walked;
  cc_slide_apply(mover, slide);
  if (CC_RARELY(slide->count > 0)) {
    cc_slide_clip_horizontal(slide, &mover->velocity);
    cc_report_wall(mover, slide, move, walked);
  }
}
