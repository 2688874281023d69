// All that a dynamic body takes from one step to the next, beside its pose and velocity. A snapshot holds it.
#ifndef CC_BULLET_MEMORY_HPP
#define CC_BULLET_MEMORY_HPP

#include "character_controller/engine.h"

#include <vector>

namespace cc {

// Its parts are nothing but doubles, which are saved in their order.
struct Memory {
  // How long it has stayed in one place, and how far it has moved and turned there. Seconds, metres and radians.
  struct Calm {
    double time;
    cc_vec3 drift, turn;
  };

  // The force at a contact, which is the solver's first guess in the next step. A stack would sag without it.
  struct Load {
    double partner; // A hash of its id.
    cc_vec3 arm, normal, force;
  };

  static constexpr size_t most_loads = (CC_MAX_ENGINE_MEMORY * sizeof(double) - sizeof(Calm)) / sizeof(Load);

  bool is_asleep() const {
    return surroundings != 0;
  }

  void save(cc_engine_memory &saved) const;

  // Any numbers are safe. If it throws, nothing has changed.
  void load(const cc_engine_memory &saved);

  double surroundings = 0; // A sleeper's hash of them, and all that it keeps. It sleeps until they change.
  Calm calm{};
  std::vector<Load> loads;
};

} // namespace cc

#endif
