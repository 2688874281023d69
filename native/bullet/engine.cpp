// The engine table, filled in with Bullet. No exception gets past these functions.
#include "character_controller/bullet.h"

#include "bullet/simulation.hpp"

#include <cstdio>
#include <exception>

namespace cc {
namespace {

struct Engine {
  BroadPhase bodies;
  Simulation simulation{bodies};
};

void destroy(void *self) {
  delete static_cast<Engine *>(self);
}

void remove(void *self, void *handle) {
  const std::unique_ptr<Body> body(static_cast<Body *>(handle));
  static_cast<Engine *>(self)->simulation.remove(*body);
  if (body->leaf.is_in_tree()) {
    static_cast<Engine *>(self)->bodies.remove(*body);
  }
}

void *add(void *self, const cc_engine_body *fixed, const cc_body_state *state, const cc_bounds *bounds) {
  Engine &engine = *static_cast<Engine *>(self);
  Body *body = nullptr;
  try {
    body = new Body{*fixed, *state, *bounds};
    engine.bodies.insert(*body);
    engine.simulation.add(*body);
    return body;
  } catch (const std::exception &) {
    if (body) {
      remove(self, body);
    }
    return nullptr;
  }
}

void set_state(void *self, void *handle, const cc_body_state *state, const cc_bounds *bounds) {
  static_cast<Engine *>(self)->simulation.set_state(*static_cast<Body *>(handle), *state, *bounds);
}

bool step(void *self, cc_vec3 gravity, double dt) {
  Engine &engine = *static_cast<Engine *>(self);
  try {
    engine.simulation.step(gravity, dt);
    return true;
  } catch (const std::exception &) {
    return false;
  }
}

bool get_state(const void *handle, cc_body_state *state) {
  const Rigid &rigid = *static_cast<const Body *>(handle)->rigid;
  if (rigid.stepped) {
    *state = rigid.outcome;
  }
  return rigid.stepped;
}

void visit_awake(const void *self, cc_body_visitor *visit, void *context) {
  for (const Rigid *rigid : static_cast<const Engine *>(self)->simulation.awake_bodies()) {
    visit(context, rigid->source.fixed.body);
  }
}

void save_memory(const void *handle, cc_engine_memory *memory) {
  static_cast<const Body *>(handle)->rigid->memory.save(*memory);
}

bool load_memory(void *handle, const cc_engine_memory *memory) {
  Body &body = *static_cast<Body *>(handle);
  body.watch_list->watch(body);
  try {
    body.rigid->memory.load(*memory);
    return true;
  } catch (const std::exception &) {
    return false;
  }
}

void apply_force(void *handle, cc_vec3 force, cc_vec3 torque) {
  Body &body = *static_cast<Body *>(handle);
  body.watch_list->watch(body);
  body.rigid->add_force(force, torque);
}

void visit_bodies(const void *self, const cc_reach *reach, const double *limit, uint32_t mask, cc_body_visitor *visit,
                  void *context) {
  static_cast<const Engine *>(self)->bodies.visit(*reach, limit, mask,
                                                  [=](const Body &body) { visit(context, body.fixed.body); });
}

void visit_triangles(const void *handle, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                     void *context) {
  cc_shape_visit_triangles(static_cast<const Body *>(handle)->fixed.shape, reach, limit, visit, context);
}

} // namespace
} // namespace cc

cc_world *cc_bullet_world_new(cc_error *error) {
  const cc_engine engine = {new (std::nothrow) cc::Engine,
                            cc::destroy,
                            cc::add,
                            cc::remove,
                            cc::set_state,
                            cc::step,
                            cc::get_state,
                            cc::visit_bodies,
                            cc::visit_triangles,
                            nullptr,
                            cc::save_memory,
                            cc::load_memory,
                            cc::apply_force,
                            cc::visit_awake};
  if (!engine.self) {
    if (error) {
      (void)std::snprintf(error->message, sizeof error->message, "out of memory for a world");
    }
    return nullptr;
  }
  return cc_world_new(&engine, error);
}
