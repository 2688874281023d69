#include "bullet/simulation.hpp"

#include "bullet/convert.hpp"
#include "geometry/hash.h"
#include "world/body.h"

#include <algorithm>
#include <cstring>

namespace cc {
namespace {

// How far off its path a body's contacts are found: metres, and for a small one a share of its outer radius. Less: a
// nudge takes a second round. More: a body on rough ground has many contacts that never close.
constexpr btScalar least_margin = btScalar(0.01);
constexpr btScalar margin_share = btScalar(0.25);

// A body that is knocked off its path has its contacts found and solved again, in another round of the step. A heavy
// body can squeeze a light one out at any speed, so in the last rounds only the level counts, and never gives way.
constexpr uint64_t shared_rounds = 3, most_rounds = 8;

// An island sleeps once all of it has stayed in one place for so long. Seconds.
constexpr double time_to_sleep = 1;

// A character shares the last tremors of the body that it stands on. So that they keep no island awake, it counts as
// still below this speed, and a sleeper sees its place in steps of this size. Metres a second, and metres.
constexpr double tremor_speed = 0.01, character_grain = 1.0 / 1024;

// A load passes to the nearest new contact whose normal is as good as the same. A cosine.
constexpr btScalar same_normal = btScalar(0.95);

// A shorter step leaves the loads as they were: its impulses are too small to tell from the solver's errors. Seconds.
constexpr double shortest_telling_step = 5e-5;

bool is_still(const Body &body) {
  return is_character(body) ? cc_length(body.state.linear) < tremor_speed
                            : cc_is_zero(body.state.linear) && cc_is_zero(body.state.angular);
}

// An order that does not depend on how the world came to be. Of two bodies, the first has the contacts between them.
bool precedes(const Rigid *a, const Rigid *b) {
  const auto size = [](const Rigid *rigid) {
    return is_dynamic(rigid->source) ? rigid->solid->outer_radius : SIMD_INFINITY;
  };
  if (size(a) != size(b)) {
    return size(a) < size(b);
  }
  return std::strcmp(cc_body_id(a->source.fixed.body), cc_body_id(b->source.fixed.body)) < 0;
}

// The swept bounds stand for the size, the place and the velocity.
uint64_t hash_of(const Body &body) {
  const cc_quat &turn = body.state.rotation;
  const auto &[low, high] = body.swept;
  uint64_t hash = cc_hash_mix_vector(body.fixed.shape->digest, cc_vec(turn.x, turn.y, turn.z));
  hash = cc_hash_mix(cc_hash_mix(hash, turn.w), body.fixed.friction);
  hash = cc_hash_mix_vector(hash, is_character(body) ? rounded(low, character_grain) : low);
  return cc_hash_mix_vector(hash, is_character(body) ? rounded(high, character_grain) : high);
}

double name_of(const Rigid &rigid) {
  return double(rigid.source.fixed.body->key >> 16);
}

void recall_loads(const Rigid &body, Contacts &contacts, size_t first_patch, btScalar dt) {
  for (const Memory::Load &load : body.memory.loads) {
    Contact *nearest = nullptr;
    btScalar least = body.solid->outer_radius * body.solid->outer_radius / 4;
    for (size_t index = first_patch; index < contacts.patches.size(); index++) {
      const Patch &patch = contacts.patches[index];
      if (name_of(*patch.other) != load.partner || patch.normal.dot(to_bullet(load.normal)) < same_normal) {
        continue;
      }
      for (size_t i = patch.begin; i < patch.end; i++) {
        Contact &contact = contacts.points[i];
        if (const btScalar apart = contact.arm.distance2(to_bullet(load.arm)); apart < least) {
          least = apart;
          nearest = &contact;
        }
      }
    }
    if (nearest) {
      nearest->impulse += to_bullet(load.force) * dt;
    }
  }
}

void remember_loads(const std::vector<Rigid *> &island, const Contacts &contacts, btScalar dt) {
  for (Rigid *body : island) {
    body->memory.loads.clear();
  }
  for (const Patch &patch : contacts.patches) {
    std::vector<Memory::Load> &loads = patch.body->memory.loads;
    for (size_t i = patch.begin; i < patch.end && loads.size() < Memory::most_loads; i++) {
      const cc_vec3 force = from_bullet(contacts.points[i].impulse / dt);
      if (!cc_is_zero(force) && cc_is_finite(force)) {
        loads.push_back({name_of(*patch.other), from_bullet(contacts.points[i].arm), from_bullet(patch.normal), force});
      }
    }
  }
}

} // namespace

void Simulation::add(Body &body) {
  if (is_dynamic(body)) {
    body.rigid = std::make_unique<Rigid>(body);
  }
  watch_list.add(body);
}

void Simulation::remove(Body &body) {
  if (body.watch_list) {
    watch_list.remove(body);
  }
}

void Simulation::set_state(Body &body, const cc_body_state &state, const cc_bounds &bounds) {
  watch_list.note_change(body);
  body.bounds = bounds;
  body.state = state;
  bodies.update(body, state.linear, state.angular);
  watch_list.note_change(body);
}

template <class Report> void Simulation::visit_neighbours(const Body &body, const Report &report) const {
  bodies.visit_near(body, neighbourhood, [&](Body &other) {
    if (&other != &body && collide(body, other)) {
      report(other);
    }
  });
}

// A whole number that is not 0. A sum, as the neighbours come in any order.
double Simulation::hash_surroundings(Body &body) const {
  Rigid &rigid = *body.rigid;
  uint64_t hash = cc_hash_mix_vector(hash_of(body), gravity);
  hash = cc_hash_mix_vector(cc_hash_mix_vector(hash, rigid.force), rigid.torque);
  rigid.attended = !cc_is_zero(rigid.force) || !cc_is_zero(rigid.torque);
  visit_neighbours(body, [&](const Body &other) {
    hash += hash_of(other);
    rigid.attended = rigid.attended || is_character(other);
  });
  return double((hash >> 16) + 1);
}

// Readies a body for this step, once. That wakes a sleeper.
Rigid &Simulation::enter(Body &body) {
  if (!body.rigid) {
    body.rigid = std::make_unique<Rigid>(body);
  }
  Rigid &rigid = *body.rigid;
  if (rigid.step != step_count) {
    rigid.step = step_count;
    rigid.load();
    if (is_dynamic(body)) {
      watch_list.watch(body);
      awake.push_back(&rigid);
      rigid.stepped = true;
      rigid.memory.surroundings = 0;
      rigid.accelerate(gravity, btScalar(dt));
    }
  }
  return rigid;
}

bool Simulation::is_shared_round() const {
  return round_count - first_round < shared_rounds;
}

// Also lists each one's neighbours, for `find_contacts`. In the last rounds, loose bodies are not among those.
void Simulation::grow_island(Body &seed) {
  island.clear();
  neighbours.clear();
  const auto join = [&](Rigid &rigid) {
    if (is_dynamic(rigid.source) && rigid.round != round_count) {
      rigid.round = round_count;
      island.push_back(&rigid);
    }
  };
  join(enter(seed));
  for (size_t i = 0; i < island.size(); i++) {
    Rigid &body = *island[i];
    body.first_neighbour = neighbours.size();
    visit_neighbours(body.source, [&](Body &neighbour) {
      if (is_shared_round() || !is_dynamic(neighbour)) {
        join(*neighbours.emplace_back(&enter(neighbour)));
      }
    });
    body.neighbour_count = neighbours.size() - body.first_neighbour;
  }
  std::sort(island.begin(), island.end(), precedes);
}

// The fall of this step is left to the margin: in the path, it would take a sliding body through its floor.
void Simulation::find_contacts() {
  contacts.patches.clear();
  contacts.points.clear();
  const auto fall = btScalar(cc_min(cc_length(gravity) * dt * dt, neighbourhood));
  for (Rigid *body : island) {
    body->margin = btMin(least_margin, body->solid->outer_radius * margin_share) + fall + body->swing(btScalar(dt));
  }
  for (Rigid *body : island) {
    others.clear();
    body->among_the_still = true;
    for (size_t i = 0; i < body->neighbour_count; i++) {
      Rigid *other = neighbours[body->first_neighbour + i];
      if (precedes(body, other)) {
        others.push_back(other);
      }
      body->among_the_still = body->among_the_still && (is_dynamic(other->source) || is_still(other->source));
    }
    std::sort(others.begin(), others.end(), precedes);
    const size_t first_patch = contacts.patches.size();
    finder.find(*body, others, btScalar(dt), contacts);
    if (round_count == first_round) {
      recall_loads(*body, contacts, first_patch, btScalar(dt));
    }
  }
}

// A later round starts from the velocities that the last one left, so its impulses are only additions.
void Simulation::solve_island() {
  find_contacts();
  const bool finished = solver.solve(island, contacts, btScalar(dt));
  for (Rigid *body : island) {
    body->estimated = !finished;
  }
  if (round_count == first_round && dt >= shortest_telling_step) {
    remember_loads(island, contacts, btScalar(dt));
  }
  const bool drowsy = std::all_of(island.begin(), island.end(),
                                  [&](const Rigid *body) { return body->calm_after(dt).time > time_to_sleep; });
  for (Rigid *body : island) {
    body->drowsy = drowsy;
  }
}

// Makes seeds of the bodies that will leave the space in which their contacts were found.
void Simulation::look_again() {
  seeds.clear();
  for (Rigid *body : awake) {
    const btVector3 &velocity = body->object.getLinearVelocity();
    if (velocity.distance(body->foreseen) * dt + body->swing(btScalar(dt)) > body->margin) {
      seeds.push_back(&body->source);
      const cc_vec3 spin = cc_scale(from_bullet(body->object.getAngularVelocity()), 1 / CC_RADIANS_PER_DEGREE);
      bodies.update(body->source, from_bullet(velocity), spin);
    }
    body->foreseen = velocity;
  }
}

// A body falls asleep where the step found it, so that its surroundings are known already.
void Simulation::finish() {
  for (Rigid *body : awake) {
    Body &source = body->source;
    if (body->drowsy) {
      source.state.linear = source.state.angular = cc_vec(0, 0, 0);
      bodies.update(source, source.state.linear, source.state.angular);
      body->memory.loads.clear();
    }
    body->memory.calm = body->drowsy ? Memory::Calm{} : body->calm_after(dt);
    body->outcome = body->drowsy ? source.state : body->advanced(dt);
  }
  for (Rigid *body : awake) {
    body->memory.surroundings = body->drowsy ? hash_surroundings(body->source) : 0;
  }
  for (Body *body : watch_list.bodies()) {
    body->rigid->force = body->rigid->torque = cc_vec(0, 0, 0);
  }
  watch_list.prune();
}

// Makes seeds of the bodies that are awake, and of the sleepers whose surroundings have changed.
void Simulation::find_seeds() {
  seeds.clear();
  watch_list.watch_near_characters();
  for (Body *body : watch_list.bodies()) {
    const Memory &memory = body->rigid->memory;
    body->rigid->stepped = false;
    if (!memory.is_asleep() || !is_still(*body) || memory.surroundings != hash_surroundings(*body)) {
      seeds.push_back(body);
    }
  }
}

void Simulation::step(cc_vec3 gravity, double dt) {
  if (!cc_is_zero(cc_sub(gravity, this->gravity))) {
    watch_list.watch_all();
  }
  this->gravity = gravity;
  this->dt = cc_max(dt, 1e-9); // The solver divides by it.
  step_count++;
  first_round = round_count + 1;
  awake.clear();
  find_seeds();
  for (uint64_t round = 0; round < most_rounds && !seeds.empty(); round++) {
    round_count++;
    for (Body *seed : seeds) {
      if (seed->rigid->round != round_count) {
        grow_island(*seed);
        solve_island();
      }
    }
    look_again();
  }
  for (Body *seed : seeds) {
    seed->rigid->halt(); // Its path is still not known to be clear.
  }
  finish();
}

} // namespace cc
