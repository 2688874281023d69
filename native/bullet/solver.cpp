#include "bullet/solver.hpp"

#include "bullet/convert.hpp"
#include "geometry/vector.h"

#include <algorithm>

namespace cc {
namespace {

// Fewer: a tall stack sways, and a heavy crate sinks into a light one.
constexpr int most_iterations = 50;
constexpr int most_correcting_iterations = 10;

// An iteration that changes no speed by more than this is the last. Metres a second.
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
  b.m_deltaLinearVelocity += row.m_contactNormal2 * (b.m_invMass.x() * impulse);
  b.m_deltaAngularVelocity += row.m_angularComponentB * impulse;
  row.m_appliedImpulse = row.m_appliedImpulse + impulse;
}

void Solver::add_rows(const Patch &patch, const Contact &contact, Rows &rows) {
  const int a = rows.normal.m_solverBodyIdA = patch.body->solver_slot;
  const int b = rows.normal.m_solverBodyIdB = patch.other->solver_slot;
  btManifoldPoint point(contact.arm, contact.other_arm, patch.normal, contact.gap);
  point.m_combinedFriction = friction_of(patch);
  btScalar relaxation = 1;
  setupContactConstraint(rows.normal, a, b, point, settings, relaxation, contact.arm, contact.other_arm);
  if (contact.gap >= 0) {
    // Bullet would skip the row, and correct one overlap by making another.
    rows.normal.m_rhsPenetration = -(contact.gap + SIMD_EPSILON) / settings.m_timeStep * rows.normal.m_jacDiagABInv;
  }
  apply(rows.normal, btMax(contact.impulse.dot(patch.normal), btScalar(0)));
  btVector3 across[2];
  btPlaneSpace1(patch.normal, across[0], across[1]);
  for (size_t i = 0; i < 2; i++) {
    setupFrictionConstraint(rows.sliding[i], across[i], a, b, point, contact.arm, contact.other_arm, nullptr, nullptr,
                            relaxation, settings);
    apply(rows.sliding[i], contact.impulse.dot(across[i]));
  }
}

// A body cannot be held back from rolling harder than from sliding.
void Solver::add_rolling(const Patch &patch, const Contact &contact, Rolling &rolling) {
  const btScalar friction = btMin(btScalar(patch.body->source.fixed.rolling_friction), friction_of(patch));
  rolling.lever = friction * btFabs(contact.arm.dot(patch.normal));
  for (int i = 0; i < 3 && rolling.lever > 0; i++) {
    btManifoldPoint unused;
    setupTorsionalFrictionConstraint(rolling.rows[i], btMatrix3x3::getIdentity()[i], patch.body->solver_slot,
                                     patch.other->solver_slot, unused, friction, contact.arm, contact.other_arm,
                                     nullptr, nullptr, 1);
  }
}

// Brings the rows' motion toward rest, with an impulse no longer than `limit`. All take one step size, or the impulse
// would not end up straight against the motion. Returns the change of speed.
template <size_t count> btScalar Solver::resist(btSolverConstraint (&rows)[count], btScalar limit) {
  const btSolverBody &a = bodies[size_t(rows[0].m_solverBodyIdA)];
  const btSolverBody &b = bodies[size_t(rows[0].m_solverBodyIdB)];
  btScalar step = rows[0].m_jacDiagABInv;
  for (const btSolverConstraint &row : rows) {
    step = btMin(step, row.m_jacDiagABInv);
  }
  btVector3 before(0, 0, 0);
  btVector3 after(0, 0, 0);
  for (size_t i = 0; i < count; i++) {
    const btSolverConstraint &row = rows[i];
    const btScalar gained =
        row.m_contactNormal1.dot(a.m_deltaLinearVelocity) + row.m_relpos1CrossNormal.dot(a.m_deltaAngularVelocity) +
        row.m_contactNormal2.dot(b.m_deltaLinearVelocity) + row.m_relpos2CrossNormal.dot(b.m_deltaAngularVelocity);
    before[i] = row.m_appliedImpulse;
    after[i] = before[i] + (row.m_rhs / row.m_jacDiagABInv - gained) * step;
  }
  if (after.length2() > limit * limit) {
    after *= limit / after.length();
  }
  for (size_t i = 0; i < count; i++) {
    apply(rows[i], after[i] - before[i]);
  }
  return after.distance(before) / step;
}

btScalar Solver::improve_velocities(const Contacts &contacts) {
  btScalar change = 0;
  for (size_t index = 0; index < contacts.patches.size(); index++) {
    const Patch &patch = contacts.patches[index];
    btScalar load = 0;
    for (size_t i = patch.begin; i < patch.end; i++) {
      const btScalar pressure = rows[i].normal.m_appliedImpulse;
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

btScalar Solver::improve_corrections(const Contacts &contacts) {
  btScalar change = 0;
  for (const Patch &patch : contacts.patches) {
    btSolverBody &a = bodies[size_t(patch.body->solver_slot)];
    btSolverBody &b = bodies[size_t(patch.other->solver_slot)];
    for (size_t i = patch.begin; i < patch.end; i++) {
      change = btMax(change, btFabs(resolveSplitPenetrationImpulse(a, b, rows[i].normal)));
    }
  }
  return change;
}

void Solver::solve(const std::vector<Rigid *> &island, Contacts &contacts, btScalar dt) {
  settings.m_timeStep = dt;
  settings.m_solverMode = 0; // `add_rows` gives the first guess.
  settings.m_erp2 = correction_share;
  settings.m_splitImpulsePenetrationThreshold = 0; // Leaving an overlap never becomes velocity.
  std::sort(contacts.patches.begin(), contacts.patches.end(), yields_to);
  rows.resize(btMax(rows.size(), contacts.points.size()));
  rollings.resize(btMax(rollings.size(), contacts.patches.size()));
  add_bodies(island, contacts);
  for (size_t index = 0; index < contacts.patches.size(); index++) {
    const Patch &patch = contacts.patches[index];
    add_rolling(patch, contacts.points[patch.begin], rollings[index]);
    for (size_t i = patch.begin; i < patch.end; i++) {
      add_rows(patch, contacts.points[i], rows[i]);
    }
  }
  for (int i = 0; i < most_iterations && improve_velocities(contacts) > precision; i++) {
  }
  for (int i = 0; i < most_correcting_iterations && improve_corrections(contacts) > precision; i++) {
  }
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
}

} // namespace cc
