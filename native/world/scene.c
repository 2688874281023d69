#include "world/scene.h"

#include "world/error.h"

inline void cc_scene_init(cc_scene *scene, const cc_world *world, const cc_filter *filter, cc_vec3 origin, cc_vec3 up) {
  CC_ASSERT(cc_is_finite(origin) && cc_is_finite(up));
  cc_view *view = &scene->view;
  view->world = world;
  view->filter = filter;
  view->sees = NULL;
  view->sees_context = NULL;
  view->extras = NULL;
  view->company.manners = CC_CHARACTERS_SOLID;
  view->kick.kicker = NULL;
  view->foot.radius = 0;
  view->origin = origin;
  view->turned = (up.x != 0 || up.y < 0 || up.z != 0) && cc_check_direction("up", up, &up, NULL);
  if (view->turned) {
    view->axes = cc_basis_of(cc_quat_from_up(up));
    CC_ASSERT(cc_is_unit(view->axes.y) && cc_dot(view->axes.y, up) > 1 - CC_UNIT_SLACK);
  }
  scene->gathered = false;
}

const cc_body *cc_scene_gather(cc_scene *scene, cc_region region, const vec3s *core) {
  cc_gathering gathering = {
      .region = region, .pieces = &scene->pieces, .lots = &scene->lots, .core = core, .overlaps = &scene->overlaps};
  scene->overlaps.count = scene->lots.count = 0;
  scene->region = region;
  scene->gathered = true;
  bool fits = cc_gather(&scene->view, &gathering);
  scene->lots.other_pieces = scene->pieces.triangles.count;
  /* The lots need room for a piece. */
  scene->fits = fits && (scene->lots.count == 0 || scene->lots.other_pieces < CC_BATCH_TRIANGLES);
  scene->near_one_way = gathering.near_one_way;
  return gathering.enclosing;
}

bool cc_is_this_body(const void *context, const cc_body *body) {
  return body == context;
}

void cc_scene_move_origin(cc_scene *scene, vec3s point) {
  CC_ASSERT(cc_is_finite(cc_widen(point)));
  scene->view.origin = cc_scene_to_world(scene, point);
  scene->gathered = false;
}

void cc_scene_ask_afresh(const cc_scene *scene, const cc_question *question) {
  cc_pieces pieces;
  const cc_region *bounds = &question->sieve->bounds;
  /* Where a face is cut shows in the last bits, so it is cut as the scene would have held it. */
  cc_region region = cc_scene_covers(scene, bounds) ? scene->region : cc_region_padded(*bounds, CC_TOUCH);
  cc_gather(&scene->view, &(cc_gathering){.region = region, .pieces = &pieces, .question = question});
}
