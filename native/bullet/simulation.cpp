#include "bullet/simulation.hpp"

#include "bullet/convert.hpp"
#include "bullet/dynamics.hpp"

#include <algorithm>
#include <cstring>

namespace cc {
namespace {

// How far around its own path a dynamic body looks for others: it may be knocked off that path. Metres.
constexpr double neighbourhood = 0.5;

// With Bullet's 10, a row of crates that is pushed against a wall trembles.
constexpr int solver_iterations = 30;

// Bullet keeps this many manifolds and algorithms in pools, and takes more from the heap. Its 4096 cost megabytes a
// world.
constexpr int pool_size = 256;

// Generous guesses at what Bullet allocates: to start, and for a body with its pairs, contacts and rows in the solver.
constexpr size_t bytes_to_start = size_t(1) << 20;
constexpr size_t bytes_per_body = size_t(64) << 10;

// Bullet crashes when an allocation fails. Its allocator is one for the whole process and cannot be read back, so
// replacing it would break a host that has set its own. This throws unless so much memory is to be had just now.
void require_headroom(size_t bytes) {
  void *volatile block = ::operator new(bytes);
  ::operator delete(block);
}

// Dynamic bodies come before the neighbours that they bring in, as they do when added one by one.
bool precedes(const Body &a, const Body &b) {
  if (is_dynamic(a) != is_dynamic(b)) {
    return is_dynamic(a);
  }
  return std::strcmp(cc_body_id(a.fixed.body), cc_body_id(b.fixed.body)) < 0;
}

bool same(cc_vec3 a, cc_vec3 b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

// The world normalises a rotation, which may change its last bits.
bool same(const cc_body_state &a, const cc_body_state &b) {
  return same(a.position, b.position) && same(a.linear, b.linear) && same(a.angular, b.angular) &&
         (to_bullet(a.rotation) - to_bullet(b.rotation)).length() <= 8 * SIMD_EPSILON;
}

} // namespace

struct Simulation::Parts {
  explicit Parts(btCollisionConfiguration *configuration) : configuration(configuration) {}

  btCollisionConfiguration *configuration;
  Dispatcher dispatcher{configuration};
  Pairs pairs;
  btDbvtBroadphase broad_phase{&pairs};
  btSequentialImpulseConstraintSolver solver;
  Dynamics world{&dispatcher, &broad_phase, &solver, configuration};
};

Simulation::Simulation() = default;

Simulation::~Simulation() {
  purge();
}

void Simulation::add_dynamic(Body &body) {
  // Bodies may come and go with no step to clear them away.
  if (rigids.size() > 2 * count_after_purge) {
    purge();
  }
  admit(body);
}

void Simulation::restart() {
  // What can fail comes first: a dynamic body must never be without its rigid one.
  std::vector<std::unique_ptr<Rigid>> fresh;
  for (const auto &rigid : rigids) {
    if (rigid->source && is_dynamic(*rigid->source)) {
      fresh.push_back(std::make_unique<Rigid>(*rigid->source));
    }
  }
  for (const auto &rigid : rigids) {
    if (rigid->source) {
      forget(*rigid->source);
    }
  }
  purge();
  parts.reset();
  rigids = std::move(fresh);
  count_after_purge = rigids.size();
  for (const auto &rigid : rigids) {
    rigid->source->rigid = rigid.get();
    rigid->disturbed = true;
  }
}

void Simulation::admit(Body &body) {
  CC_ASSERT(!body.rigid);
  rigids.push_back(std::make_unique<Rigid>(body));
  body.rigid = rigids.back().get();
  body.rigid->disturbed = true;
}

void Simulation::forget(Body &body) {
  if (body.rigid) {
    CC_ASSERT(body.rigid->source == &body);
    body.rigid->source = nullptr;
    body.rigid->disturbed = true;
    body.rigid = nullptr;
  }
}

void Simulation::set_state(Body &body, const cc_body_state &state) {
  const bool stands_still = is_character(body) && same(state, body.state);
  body.state = state;
  if (body.rigid && body.rigid->is_outgrown()) {
    forget(body);
  }
  // The world hands back what a step gave it, and places a character in every tick. Neither must keep a body awake.
  if (body.rigid && !stands_still && !(is_dynamic(body) && same(state, body.rigid->state()))) {
    body.rigid->load_state();
    body.rigid->disturbed = true;
  }
}

bool Simulation::get_state(const Body &body, cc_body_state &state) {
  CC_ASSERT(is_dynamic(body) && body.rigid);
  state = body.rigid->state();
  return body.rigid->stepped;
}

void Simulation::wake_the_disturbed() {
  const btBroadphasePairArray &pairs = parts->pairs.getOverlappingPairArray();
  for (int i = 0; i < pairs.size(); i++) {
    Rigid &a = rigid_of(pairs[i].m_pProxy0);
    Rigid &b = rigid_of(pairs[i].m_pProxy1);
    if (a.disturbed || b.disturbed) {
      a.object.activate();
      b.object.activate();
    }
  }
}

// Sleepers look around too: they keep their ground for when they wake, and see what is coming at them.
void Simulation::admit_neighbours(const BroadPhase &bodies, double fall_speed, double dt) {
  for (size_t i = 0, count = rigids.size(); i < count; i++) {
    const Body *body = rigids[i]->source;
    if (!body || !is_dynamic(*body)) {
      continue;
    }
    rigids[i]->last_needed = step_count;
    const double around = neighbourhood + fall_speed * dt;
    const cc_reach reach = {
        cc_scale(cc_add(body->bounds.low, body->bounds.high), 0.5),
        cc_add_scaled(cc_vec(around, around, around), cc_sub(body->bounds.high, body->bounds.low), 0.5),
        cc_scale(body->state.linear, dt)};
    bodies.visit(reach, nullptr, UINT32_MAX, [&](Body &other) {
      if (!is_dynamic(other) && collide(*body, other)) {
        if (!other.rigid) {
          admit(other);
        }
        other.rigid->last_needed = step_count;
      }
    });
  }
}

void Simulation::drop_the_unneeded() {
  bool any = false;
  for (const auto &rigid : rigids) {
    if (rigid->source && rigid->last_needed != step_count) {
      forget(*rigid->source);
    }
    any = any || !rigid->source;
  }
  if (any) {
    purge();
  }
}

void Simulation::purge() {
  if (parts) {
    wake_the_disturbed();
    parts->pairs.prune(&parts->dispatcher);
    parts->world.remove_those_that_left(rigids);
  }
  rigids.erase(std::remove_if(rigids.begin(), rigids.end(), [](const auto &rigid) { return !rigid->source; }),
               rigids.end());
  count_after_purge = rigids.size();
}

// Tells Bullet what has changed since the last step.
void Simulation::update_bullet(cc_vec3 gravity) {
  Dynamics &world = parts->world;
  for (const auto &rigid : rigids) {
    CC_ASSERT(rigid->source && rigid->source->rigid == rigid.get());
    if (!rigid->object.isInWorld()) {
      const cc_engine_body &fixed = rigid->source->fixed;
      world.addRigidBody(&rigid->object, int(fixed.group), is_solid(*rigid->source) ? int(fixed.mask) : 0);
    } else if (rigid->disturbed) {
      world.updateSingleAabb(&rigid->object);
    }
  }
  wake_the_disturbed();
  const bool gravity_changed = world.getGravity() != to_bullet(gravity);
  for (const auto &rigid : rigids) {
    if (rigid->disturbed || gravity_changed) {
      rigid->object.activate(rigid->object.isKinematicObject());
    }
    rigid->disturbed = false;
    rigid->stepped = rigid->object.isActive();
  }
  world.setGravity(to_bullet(gravity)); // It passes over sleepers, so they were woken first.
}

void Simulation::start() {
  require_headroom(bytes_to_start);
  if (!configuration) {
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize = pool_size;
    configuration = std::make_unique<btDefaultCollisionConfiguration>(info);
  }
  parts = std::make_unique<Parts>(configuration.get());
  parts->world.getSolverInfo().m_numIterations = solver_iterations;
  bodies_with_room = 0;
}

// Bullet's arrays never shrink, so only more bodies than it has had before call for much more memory.
void Simulation::check_room() {
  if (rigids.size() > bodies_with_room) {
    require_headroom((rigids.size() - bodies_with_room) * bytes_per_body);
    bodies_with_room = rigids.size();
  }
}

void Simulation::step(const BroadPhase &bodies, cc_vec3 gravity, double dt) {
  if (!parts) {
    start();
  }
  step_count++;
  admit_neighbours(bodies, cc_length(gravity) * dt, dt);
  drop_the_unneeded();
  check_room();
  // Bullet's results depend on the order in which it is given bodies, and the tree's order on its history.
  const auto newcomers =
      std::find_if(rigids.begin(), rigids.end(), [](const auto &rigid) { return !rigid->object.isInWorld(); });
  std::sort(newcomers, rigids.end(), [](const auto &a, const auto &b) { return precedes(*a->source, *b->source); });
  update_bullet(gravity);
  // The solver divides by the step.
  parts->world.advance(btScalar(cc_max(dt, 1e-9)));
  for (const auto &rigid : rigids) {
    rigid->stepped = rigid->stepped || rigid->object.isActive();
  }
}

} // namespace cc
