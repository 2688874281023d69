// Bullet's sequential impulse solver, run on our contacts.
//
// Its own loop forgets friction between steps, bounds it by a square, and caps rolling friction at one newton second
// whatever the weight. So the rows are Bullet's and the loop is ours. The arrays are ours too, as Bullet would not
// check their allocation.
#ifndef CC_BULLET_SOLVER_HPP
#define CC_BULLET_SOLVER_HPP

#include "bullet/contacts.hpp"

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

namespace cc {

class Solver : btSequentialImpulseConstraintSolver {
public:
  // Gives the island's bodies their new velocities and corrections, and the contacts their impulses. Returns false if
  // it ran out of sweeps, and they are only estimates.
  bool solve(const std::vector<Rigid *> &island, Contacts &contacts, btScalar dt);

private:
  // Those of one contact.
  struct Rows {
    btSolverConstraint normal;
    btSolverConstraint sliding[2];
  };

  // Those of one patch.
  struct Rolling {
    btSolverConstraint rows[3];
    btScalar lever; // The torque that it may give for each newton of load. Metres.
  };

  // How one row's impulse has been changing.
  struct Trend {
    btSolverConstraint *row;
    btScalar before, heading;
  };

  void add_bodies(const std::vector<Rigid *> &island, const Contacts &contacts);
  void add_rows(const Patch &patch, const Contact &contact, Rows &rows);
  void add_rolling(const Patch &patch, const Contact &contact, Rolling &rolling);
  void apply(btSolverConstraint &row, btScalar impulse);
  btScalar shortfall(const btSolverConstraint &row) const;
  void start(btSolverConstraint &row, btScalar impulse);
  template <size_t count> btScalar resist(btSolverConstraint (&rows)[count], btScalar limit);
  btScalar improve_velocities(const Contacts &contacts, size_t first_patch);
  btScalar follow_trends(btScalar last_progress);
  bool solve_velocities(const Contacts &contacts);
  btScalar improve_corrections(const Contacts &contacts, size_t first_patch);
  void solve_corrections(const Contacts &contacts);

  btContactSolverInfo settings;
  std::vector<btSolverBody> bodies;
  std::vector<Rows> rows;
  std::vector<Rolling> rollings;
  std::vector<Trend> trends;
};

} // namespace cc

#endif
