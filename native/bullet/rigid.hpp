// A body as a step sees it.
#ifndef CC_BULLET_RIGID_HPP
#define CC_BULLET_RIGID_HPP

#include "bullet/body_tree.hpp"
#include "bullet/convex.hpp"
#include "bullet/memory.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <optional>

namespace cc {

struct Body;

// Only `memory` and `bed` outlast a step. The rest is taken from the body again, so a step depends on nothing that is
// not saved.
class Rigid {
public:
  explicit Rigid(Body &source);

  // Takes over the source's pose and velocity.
  void load();

  // For the next step. The sums do not depend on the order of the calls.
  void add_force(cc_vec3 more_force, cc_vec3 more_torque);

  // Applies gravity, those forces, damping and the wobble of a spin.
  void accelerate(cc_vec3 gravity, btScalar dt);

  // The part of its spin that changes the space that it takes up. Radians a second.
  btVector3 sway() const;

  // How far that moves its surface in a step, at most.
  btScalar swing(btScalar dt) const;

  // What `memory.calm` becomes with this step.
  Memory::Calm calm_after(double dt) const;

  // Keeps it from travelling in this step.
  void halt();

  // Where its velocity and `correction` take it.
  cc_body_state advanced(double dt) const;

  Body &source;
  std::optional<Solid> solid; // None for a mesh or a heightfield.
  btRigidBody object;         // It stays at the origin: contacts are measured from `centre`, in any precision.
  cc_vec3 centre{};           // Of mass.
  btMatrix3x3 rotation;
  cc_vec3 force{}, torque{};
  Memory memory;
  BodyTree::Leaf bed{}; // A dynamic body's, in the watch list's tree.

  struct {
    btVector3 linear, angular;
  } correction{};               // A velocity for one step, which takes it out of overlaps.
  btVector3 foreseen{0, 0, 0};  // The velocity for which its contacts are found.
  btScalar margin = 0;          // How far from that path they are found.
  uint64_t step = 0, round = 0; // The last that it took part in.
  size_t first_neighbour = 0;   // In its island's list of those,
  size_t neighbour_count = 0;   // and how many are its own.
  int solver_slot = -1;         // During a solve.
  bool among_the_still = false; // Whether all that is near it and not loose stands still.
  bool estimated = false;       // Whether the solver ran out of sweeps on its island.
  bool drowsy = false;          // Whether its island falls asleep in this step.
  bool attended = false;        // Whether a character or its weight is in the surroundings that it sleeps in.
  bool stepped = false;         // Whether it was awake in the last step,
  cc_body_state outcome{};      // and what came of that.

private:
  cc_vec3 local_centre() const;

  btMatrix3x3 principal_axes = btMatrix3x3::getIdentity();
};

} // namespace cc

#endif
