#include "world/scene.h"

#include "world/error.h"

void cc_scene_init(cc_scene *scene, const cc_world *world, const cc_filter *filter, cc_vec3 origin, cc_vec3 up) {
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
  scene->whole = false;
}

const cc_body *cc_scene_gather(cc_scene *scene, cc_region region, const vec3s *core) {
  cc_gathering gathering = {.region = region, .pieces = &scene->pieces, .core = core, .overlaps = &scene->overlaps};
  scene->overlaps.count = 0;
  scene->region = region;
  scene->whole = cc_gather(&scene->view, &gathering);
  scene->near_one_way = gathering.near_one_way;
  return gathering.enclosing;
}

bool cc_is_this_body(const void *context, const cc_body *body) {
  return body == context;
}

void cc_scene_move_origin(cc_scene *scene, vec3s point) {
  CC_ASSERT(cc_is_finite(cc_widen(point)));
  scene->view.origin = cc_scene_to_world(scene, point);
  scene->whole = false;
}

static void visit_afresh(const cc_scene *scene, cc_region bounds, cc_pieces_visitor *visit, void *context) {
  cc_pieces pieces;
  cc_gathering gathering = {.region = bounds, .pieces = &pieces, .visit = visit, .context = context};
  gathering.region.low = glms_vec3_subs(bounds.low, CC_TOUCH);
  gathering.region.high = glms_vec3_adds(bounds.high, CC_TOUCH);
  cc_gather(&scene->view, &gathering);
}

void cc_scene_visit(cc_scene *scene, cc_region bounds, cc_pieces_visitor *visit, void *context) {
  if (scene->whole && cc_region_contains(&scene->region, &bounds)) {
    visit(context, &scene->pieces);
  } else {
    visit_afresh(scene, bounds, visit, context);
  }
}

const cc_rests *cc_pieces_drop(cc_pieces *pieces, cc_drop drop) {
  CC_ASSERT(drop.radius > 0 && fabsf(drop.side) == 1);
  CC_ASSERT(pieces->open_face_count <= pieces->triangles.count);
  const cc_drop *last = &pieces->dropped;
  if (last->radius != drop.radius || last->x != drop.x || last->z != drop.z || last->side != drop.side) {
    bool open = pieces->open_face_count == pieces->triangles.count;
    if (!open && last->radius == 0) {
      cc_batch_seal(&pieces->triangles);
    }
    pieces->dropped = drop;
    (open ? cc_drop_on_planes : cc_fastest_drop_kernel())(&pieces->triangles, &drop, &pieces->rests);
  }
  return &pieces->rests;
}
