// Rigid-body dynamics.
#ifndef CC_BULLET_SIMULATION_HPP
#define CC_BULLET_SIMULATION_HPP

#include "bullet/broad_phase.hpp"
#include "bullet/solver.hpp"
#include "bullet/watch_list.hpp"

namespace cc {

// It takes the place of Bullet's world, whose results depend on caches and on the order in which bodies came. Here a
// step follows from the bodies' states and their `Memory` alone, so a restored world goes on bit for bit.
//
// Dynamic bodies that are near each other form an island, which is solved, and falls asleep, as one.
class Simulation {
public:
  explicit Simulation(BroadPhase &bodies) : bodies(bodies) {}

  // For a body of any kind, which is in the broad phase. One that could not be added may be removed.
  void add(Body &body);
  void remove(Body &body);

  void set_state(Body &body, const cc_body_state &state, const cc_bounds &bounds);
  void step(cc_vec3 gravity, double dt);

  // The bodies that the last step moved. It is good until one is removed.
  const std::vector<Rigid *> &awake_bodies() const {
    return awake;
  }

private:
  template <class Report> void visit_neighbours(const Body &body, const Report &report) const;
  double hash_surroundings(Body &body) const;
  Rigid &enter(Body &body);
  bool is_shared_round() const;
  void grow_island(Body &seed);
  void find_contacts();
  void solve_island();
  void look_again();
  void finish();
  void find_seeds();

  BroadPhase &bodies;
  WatchList watch_list;
  std::vector<Rigid *> awake;
  cc_vec3 gravity{};
  double dt = 0;
  uint64_t step_count = 0, round_count = 0, first_round = 0;

  // What follows is kept only to spare allocations.
  std::vector<Body *> seeds;
  std::vector<Rigid *> island, neighbours, others;
  Contacts contacts;
  ContactFinder finder;
  Solver solver;
};

} // namespace cc

#endif
