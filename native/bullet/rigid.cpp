#include "bullet/rigid.hpp"

#include "bullet/body.hpp"
#include "bullet/convert.hpp"
#include "geometry/vector.h"

extern "C" {
#include "world/pose.h"
}

namespace cc {
namespace {

// A character's capsule is raised by this, so that what rests on its head does not sink in and squeeze it. Metres.
constexpr double headroom = 0.01;

// A body sways no further in one step, as contacts foresee only the face that is turned toward them. Radians.
constexpr btScalar widest_sway = SIMD_PI / 4;

// A spin that turns a body less than this in a step has no wobble worth working out. Radians.
constexpr btScalar least_turn = btScalar(1e-3);

// The least moment of inertia, as a share of the largest. A needle's would overflow the solver.
constexpr btScalar least_moment = btScalar(1e-6);

// A body stays in one place while no point of it gets this far, or this fast. Speed alone would be fooled both ways: by
// a coin that trembles in a hollow, and by a ball that is starting to roll. Metres, and metres a second.
constexpr double calm_distance = 0.003, calm_speed = 0.05;

// The errors of an unfinished solve make a deep pile creep and tremble for ever, so its bounds are so many times wider.
constexpr double estimate_allowance = 5;

// Multiples of a power of two add up exactly, and so in any order. Newtons, and newton metres.
constexpr double force_grain = 1.0 / 1024;

} // namespace

Rigid::Rigid(Body &source) : source(source), object(0, nullptr, nullptr) {
  const cc_engine_body &fixed = source.fixed;
  if (fixed.shape->kind != CC_SHAPE_MESH && fixed.shape->kind != CC_SHAPE_HEIGHTFIELD) {
    solid.emplace(*fixed.shape, local_centre(), is_dynamic(source));
  }
  if (is_dynamic(source)) {
    const cc_vec3 *rows = fixed.inertia->tensor;
    const double scale = cc_max(rows[0].x + rows[1].y + rows[2].z, CC_MIN_SIZE * CC_MIN_SIZE);
    const auto row = [&](int i) { return to_bullet(cc_scale(rows[i], 1 / scale)); };
    btMatrix3x3 tensor(row(0), row(1), row(2));
    tensor.diagonalize(principal_axes, SIMD_EPSILON, 32);
    btVector3 moments(tensor[0][0], tensor[1][1], tensor[2][2]);
    moments.setMax(btVector3(least_moment, least_moment, least_moment));
    object.setMassProps(btScalar(fixed.mass), moments * btScalar(scale * fixed.mass));
  }
}

cc_vec3 Rigid::local_centre() const {
  return is_dynamic(source) ? source.fixed.inertia->centre : cc_vec(0, is_character(source) ? headroom : 0, 0);
}

void Rigid::load() {
  const cc_body_state &state = source.state;
  if (is_character(source)) {
    solid.emplace(*source.fixed.shape, cc_vec(0, 0, 0), false); // It may have crouched.
  }
  const cc_basis basis = cc_basis_of(state.rotation);
  centre = cc_add(state.position, cc_rotate(&basis, local_centre()));
  rotation = btMatrix3x3(to_bullet(basis.x), to_bullet(basis.y), to_bullet(basis.z)).transpose();
  object.setWorldTransform(btTransform(rotation * principal_axes));
  object.updateInertiaTensor();
  object.setLinearVelocity(foreseen = to_bullet(state.linear));
  object.setAngularVelocity(to_bullet(cc_scale(state.angular, CC_RADIANS_PER_DEGREE)));
}

void Rigid::add_force(cc_vec3 more_force, cc_vec3 more_torque) {
  force = cc_add(force, rounded(more_force, force_grain));
  torque = cc_add(torque, rounded(more_torque, force_grain));
}

void Rigid::accelerate(cc_vec3 gravity, btScalar dt) {
  const auto kept = [dt](double damping) { return damping > 0 ? btScalar(cc_exp(-damping * dt)) : 1; };
  btVector3 spin = object.getAngularVelocity();
  if (spin.length() * dt > least_turn) {
    spin += object.computeGyroscopicImpulseImplicit_Body(dt);
    // Bullet's estimate is poor for a fast spin, and must not feed it.
    const btMatrix3x3 &axes = object.getWorldTransform().getBasis();
    const auto energy = [&](const btVector3 &of) { return (of * axes).dot(object.getLocalInertia() * (of * axes)); };
    spin = energy(spin) <= energy(object.getAngularVelocity()) ? spin : object.getAngularVelocity();
  }
  object.setLinearVelocity(object.getLinearVelocity() * kept(source.fixed.linear_damping) + to_bullet(gravity) * dt);
  object.setAngularVelocity(spin * kept(source.fixed.angular_damping));
  object.applyCentralImpulse(to_bullet(force) * dt);
  object.applyTorqueImpulse(to_bullet(torque) * dt);
}

btVector3 Rigid::sway() const {
  const btVector3 &spin = object.getAngularVelocity();
  return solid && !spin.isZero() ? rotation * solid->sway(spin * rotation) : spin;
}

btScalar Rigid::swing(btScalar dt) const {
  return btMin(sway().length() * dt, widest_sway) * solid->outer_radius;
}

Memory::Calm Rigid::calm_after(double dt) const {
  const auto farthest = [&](cc_vec3 way, cc_vec3 turn) {
    return cc_length(way) + cc_length(turn) * solid->outer_radius;
  };
  const cc_vec3 linear = from_bullet(object.getLinearVelocity() + correction.linear);
  const cc_vec3 angular = from_bullet(object.getAngularVelocity() + correction.angular);
  const Memory::Calm calm = {memory.calm.time + dt, cc_add_scaled(memory.calm.drift, linear, dt),
                             cc_add_scaled(memory.calm.turn, angular, dt)};
  const double allowance = estimated ? estimate_allowance : 1;
  const bool stays =
      farthest(linear, angular) < calm_speed * allowance && farthest(calm.drift, calm.turn) < calm_distance * allowance;
  return stays && among_the_still ? calm : Memory::Calm{};
}

void Rigid::halt() {
  correction.linear = -object.getLinearVelocity();
}

cc_body_state Rigid::advanced(double dt) const {
  const btVector3 &spin = object.getAngularVelocity();
  const btVector3 turn = (spin + correction.angular) * btScalar(dt);
  const double share = widest_sway / btMax(solid->sway(turn * rotation).length(), widest_sway);
  const cc_quat turned =
      cc_quat_turned(source.state.rotation, cc_scale(from_bullet(turn), share / CC_RADIANS_PER_DEGREE));
  const cc_basis basis = cc_basis_of(turned);
  const cc_vec3 moved = cc_add_scaled(centre, from_bullet(object.getLinearVelocity() + correction.linear), dt);
  return {cc_sub(moved, cc_rotate(&basis, local_centre())), turned, from_bullet(object.getLinearVelocity()),
          cc_scale(from_bullet(spin), 1 / CC_RADIANS_PER_DEGREE)};
}

} // namespace cc
