#include "bullet/solver.hpp"

#include "bullet/convert.hpp"
#include "geometry/vector.h"
#include "world/body.h"

#include <algorithm>

namespace cc {
namespace {

// A solve stops after so many sweeps. Fewer: a tall stack sways. A large pile gets only its share of the budget, which
// counts each contact in each sweep.
constexpr double usual_sweeps = 200, least_sweeps = 30, sweep_budget = 20000;

// A heavy body on a light one needs more: so many for each time that it is as heavy. Fewer: it squeezes that one out.
constexpr double sweeps_per_mass_ratio = 4;

// The most sweeps for leaving overlaps, and for the level's last word.
constexpr int most_short_sweeps = 10;

// A sweep that changes no speed by more than this is the last. Metres a second.
constexpr btScalar precision = btScalar(1e-4);

// The share of an overlap that one step removes. More makes a pile tremble.
constexpr btScalar correction_share = btScalar(0.3);

constexpr double most_friction = 10;

btScalar friction_of(const Patch &patch) {
  const Body &other = patch.other->source;
  return is_character(other)
             ? 0
             : btScalar(cc_min(patch.body->source.fixed.friction * other.fixed.friction, most_friction));
}

// The last contact to be solved wins when not all can hold, as under a press. That must be the level's.
bool yields_to(const Patch &a, const Patch &b) {
  return std::pair(b.other->source.fixed.motion, a.begin) < std::pair(a.other->source.fixed.motion, b.begin);
}

size_t first_unyielding(const Contacts &contacts) {
  const auto yields = [](const Patch &patch) { return is_dynamic(patch.other->source); };
  return size_t(std::partition_point(contacts.patches.begin(), contacts.patches.end(), yields) -
                contacts.patches.begin());
}

int most_sweeps(const Contacts &contacts) {
  double wanted = usual_sweeps;
  for (const Patch &patch : contacts.patches) {
    if (is_dynamic(patch.other->source)) {
      const double ratio = patch.body->source.fixed.mass / patch.other->source.fixed.mass;
      wanted = cc_max(wanted, sweeps_per_mass_ratio * cc_max(ratio, 1 / ratio));
    }
  }
  return int(std::clamp(sweep_budget / double(contacts.points.size()), least_sweeps, wanted));
}

// Most contacts are with the level, whose side of a row is all zeros.
bool gives_way(const btSolverBody &body) {
  return body.m_invMass.x() != 0;
}

// Cuts an absurd velocity down to size, and drops one that has overflowed.
btVector3 tamed(const btVector3 &velocity) {
  const btScalar speed = velocity.length();
  if (speed <= 2 * CC_MAX_SPEED) {
    return velocity;
  }
  return std::isfinite(speed) ? velocity * btScalar(2 * CC_MAX_SPEED / speed) : btVector3(0, 0, 0);
}

} // namespace

// The slots are valid during one solve: an obstacle's may be left over from another island.
void Solver::add_bodies(const std::vector<Rigid *> &island, const Contacts &contacts) {
  bodies.clear();
  const auto add = [&](Rigid &rigid) {
    if (size_t(rigid.solver_slot) >= bodies.size() ||
        bodies[size_t(rigid.solver_slot)].m_originalBody != &rigid.object) {
      rigid.solver_slot = int(bodies.size());
      initSolverBody(&bodies.emplace_back(), &rigid.object, settings.m_timeStep);
    }
  };
  for (Rigid *rigid : island) {
    add(*rigid);
  }
  for (const Patch &patch : contacts.patches) {
    add(*patch.other);
  }
  m_tmpSolverBodyPool.initializeFromBuffer(bodies.data(), int(bodies.size()), int(bodies.size()));
}

void Solver::apply(btSolverConstraint &row, btScalar impulse) {
  btSolverBody &a = bodies[size_t(row.m_solverBodyIdA)];
  btSolverBody &b = bodies[size_t(row.m_solverBodyIdB)];
  a.m_deltaLinearVelocity += row.m_contactNormal1 * (a.m_invMass.x() * impulse);
  a.m_deltaAngularVelocity += row.m_angularComponentA * impulse;
  if (gives_way(b)) {
    b.m_deltaLinearVelocity += row.m_contactNormal2 * (b.m_invMass.x() * impulse);
    b.m_deltaAngularVelocity += row.m_angularComponentB * impulse;
  }
  row.m_appliedImpulse = row.m_appliedImpulse + impulse;
}

// The speed that a row still asks for.
btScalar Solver::shortfall(const btSolverConstraint &row) const {
  const btSolverBody &a = bodies[size_t(row.m_solverBodyIdA)];
  const btSolverBody &b = bodies[size_t(row.m_solverBodyIdB)];
  const btScalar alone = row.m_rhs / row.m_jacDiagABInv - row.m_contactNormal1.dot(a.m_deltaLinearVelocity) -
                         row.m_relpos1CrossNormal.dot(a.m_deltaAngularVelocity);
  return gives_way(b) ? alone - row.m_contactNormal2.dot(b.m_deltaLinearVelocity) -
                            row.m_relpos2CrossNormal.dot(b.m_deltaAngularVelocity)
                      : alone;
}

void Solver::start(btSolverConstraint &row, btScalar impulse) {
  apply(row, impulse);
  trends.push_back({&row, impulse, 0});
}

void Solver::add_rows(const Patch &patch, const Contact &contact, Rows &rows) {
  const int a = rows.normal.m_solverBodyIdA = patch.body->solver_slot;
  const int b = rows.normal.m_solverBodyIdB = patch.other->solver_slot;
  // Closing every last gap would feed the sway of a stack.
  btScalar gap = btFabs(contact.gap) < patch.body->solid->flush() ? 0 : contact.gap;
  // A proxy stops a body, but does not push out one that it has been put into.
  gap = patch.other->source.fixed.body->proxy ? btMax(gap, btScalar(0)) : gap;
  btManifoldPoint point(contact.arm, contact.other_arm, patch.normal, gap);
  point.m_combinedFriction = friction_of(patch);
  btScalar relaxation = 1;
  setupContactConstraint(rows.normal, a, b, point, settings, relaxation, contact.arm, contact.other_arm);
  start(rows.normal, btMax(contact.impulse.dot(patch.normal), btScalar(0)));
  btVector3 across[2];
  btPlaneSpace1(patch.normal, across[0], across[1]);
  for (size_t i = 0; i < 2; i++) {
    setupFrictionConstraint(rows.sliding[i], across[i], a, b, point, contact.arm, contact.other_arm, nullptr, nullptr,
                            relaxation, settings);
    start(rows.sliding[i], contact.impulse.dot(across[i]));
  }
}

// A body cannot be held back from rolling harder than from sliding.
void Solver::add_rolling(const Patch &patch, const Contact &contact, Rolling &rolling) {
  const btScalar friction = btMin(btScalar(patch.body->source.fixed.rolling_friction), friction_of(patch));
  rolling.lever = patch.rolls ? friction * btFabs(contact.arm.dot(patch.normal)) : 0;
  for (int i = 0; i < 3 && rolling.lever > 0; i++) {
    btManifoldPoint unused;
    setupTorsionalFrictionConstraint(rolling.rows[i], btMatrix3x3::getIdentity()[i], patch.body->solver_slot,
                                     patch.other->solver_slot, unused, friction, contact.arm, contact.other_arm,
                                     nullptr, nullptr, 1);
    start(rolling.rows[i], 0);
  }
}

// Brings the rows' motion toward rest, with an impulse no longer than `limit`. All take one step size, or the impulse
// would not end up straight against the motion. Returns the change of speed.
template <size_t count> btScalar Solver::resist(btSolverConstraint (&rows)[count], btScalar limit) {
  btScalar step = rows[0].m_jacDiagABInv;
  for (const btSolverConstraint &row : rows) {
    step = btMin(step, row.m_jacDiagABInv);
  }
  btVector3 before(0, 0, 0);
  btVector3 after(0, 0, 0);
  for (size_t i = 0; i < count; i++) {
    before[i] = rows[i].m_appliedImpulse;
    after[i] = before[i] + shortfall(rows[i]) * step;
  }
  if (after.length2() > limit * limit) {
    after *= limit / after.length();
  }
  for (size_t i = 0; i < count; i++) {
    apply(rows[i], after[i] - before[i]);
  }
  return after.distance(before) / step;
}

btScalar Solver::improve_velocities(const Contacts &contacts, size_t first_patch) {
  btScalar change = 0;
  for (size_t index = first_patch; index < contacts.patches.size(); index++) {
    const Patch &patch = contacts.patches[index];
    btScalar load = 0;
    for (size_t i = patch.begin; i < patch.end; i++) {
      const btScalar pressure = btMax(btScalar(rows[i].normal.m_appliedImpulse), btScalar(0));
      if (pressure > 0 || rows[i].sliding[0].m_appliedImpulse != 0 || rows[i].sliding[1].m_appliedImpulse != 0) {
        change = btMax(change, resist(rows[i].sliding, rows[i].normal.m_friction * pressure));
      }
      load += pressure;
    }
    if (Rolling &rolling = rollings[index]; rolling.lever > 0) {
      change = btMax(change, resist(rolling.rows, rolling.lever * load) * patch.body->solid->outer_radius);
    }
    btSolverBody &a = bodies[size_t(patch.body->solver_slot)];
    btSolverBody &b = bodies[size_t(patch.other->solver_slot)];
    for (size_t i = patch.begin; i < patch.end; i++) {
      change = btMax(change, btFabs(resolveSingleConstraintRowLowerLimit(a, b, rows[i].normal)));
    }
  }
  return change;
}

// Sweeps alone pass a load down a stack so slowly that it sways and falls. So the impulses also keep going the way that
// the sweeps have been taking them: the nonsmooth nonlinear conjugate gradient method. Returns a measure of the
// last sweep's progress, for the next call.
btScalar Solver::follow_trends(btScalar last_progress) {
  btScalar progress = 0;
  for (const Trend &trend : trends) {
    const btScalar change = trend.row->m_appliedImpulse - trend.before;
    progress += change * change / trend.row->m_jacDiagABInv;
  }
  const btScalar momentum = progress < last_progress ? progress / last_progress : 0;
  for (Trend &trend : trends) {
    const btScalar change = trend.row->m_appliedImpulse - trend.before;
    apply(*trend.row, momentum * trend.heading);
    trend.heading = momentum * trend.heading + change;
    trend.before = trend.row->m_appliedImpulse;
  }
  return progress;
}

bool Solver::solve_velocities(const Contacts &contacts) {
  btScalar progress = 0;
  for (int left = most_sweeps(contacts); left > 0; left--) {
    if (improve_velocities(contacts, 0) <= precision) {
      return true;
    }
    progress = follow_trends(progress);
  }
  improve_velocities(contacts, 0);
  for (int i = 0; i < most_short_sweeps && improve_velocities(contacts, first_unyielding(contacts)) > precision; i++) {
  }
  return false;
}

btScalar Solver::improve_corrections(const Contacts &contacts, size_t first_patch) {
  btScalar change = 0;
  for (size_t index = first_patch; index < contacts.patches.size(); index++) {
    const Patch &patch = contacts.patches[index];
    btSolverBody &a = bodies[size_t(patch.body->solver_slot)];
    btSolverBody &b = bodies[size_t(patch.other->solver_slot)];
    for (size_t i = patch.begin; i < patch.end; i++) {
      change = btMax(change, btFabs(resolveSplitPenetrationImpulse(a, b, rows[i].normal)));
    }
  }
  return change;
}

void Solver::solve_corrections(const Contacts &contacts) {
  const auto end = rows.begin() + ptrdiff_t(contacts.points.size());
  if (std::none_of(rows.begin(), end, [](const Rows &of) { return of.normal.m_rhsPenetration > 0; })) {
    return;
  }
  // Bullet skips a contact that is no overlap, and would mend one overlap by making another.
  std::for_each(rows.begin(), end, [&](Rows &of) {
    if (of.normal.m_rhsPenetration == 0) {
      of.normal.m_rhsPenetration = btMin(shortfall(of.normal), -SIMD_EPSILON) * of.normal.m_jacDiagABInv;
    }
  });
  for (const size_t first_patch : {size_t(0), first_unyielding(contacts)}) {
    for (int i = 0; i < most_short_sweeps && improve_corrections(contacts, first_patch) > precision; i++) {
    }
  }
}

bool Solver::solve(const std::vector<Rigid *> &island, Contacts &contacts, btScalar dt) {
  settings.m_timeStep = dt;
  settings.m_solverMode = 0; // `add_rows` gives the first guess.
  settings.m_erp2 = correction_share;
  settings.m_splitImpulsePenetrationThreshold = 0; // Leaving an overlap never becomes velocity.
  std::sort(contacts.patches.begin(), contacts.patches.end(), yields_to);
  rows.resize(btMax(rows.size(), contacts.points.size()));
  rollings.resize(btMax(rollings.size(), contacts.patches.size()));
  trends.clear();
  add_bodies(island, contacts);
  for (size_t index = 0; index < contacts.patches.size(); index++) {
    const Patch &patch = contacts.patches[index];
    add_rolling(patch, contacts.points[patch.begin], rollings[index]);
    for (size_t i = patch.begin; i < patch.end; i++) {
      add_rows(patch, contacts.points[i], rows[i]);
    }
  }
  const bool finished = contacts.points.empty() || solve_velocities(contacts);
  solve_corrections(contacts);
  for (size_t i = 0; i < contacts.points.size(); i++) {
    const auto impulse_of = [](const btSolverConstraint &row) { return row.m_contactNormal1 * row.m_appliedImpulse; };
    contacts.points[i].impulse =
        impulse_of(rows[i].normal) + impulse_of(rows[i].sliding[0]) + impulse_of(rows[i].sliding[1]);
  }
  for (Rigid *rigid : island) {
    const btSolverBody &solved = bodies[size_t(rigid->solver_slot)];
    rigid->object.setLinearVelocity(tamed(solved.m_linearVelocity + solved.m_deltaLinearVelocity));
    rigid->object.setAngularVelocity(tamed(solved.m_angularVelocity + solved.m_deltaAngularVelocity));
    rigid->correction = {tamed(solved.m_pushVelocity), tamed(solved.m_turnVelocity)};
  }
  m_tmpSolverBodyPool.clear();
  return finished;
}

} // namespace cc
