// All that a dynamic body takes from one step to the next, beside its pose and velocity. A snapshot holds it.
#ifndef CC_BULLET_MEMORY_HPP
#define CC_BULLET_MEMORY_HPP

#include "character_controller/engine.h"

#include <vector>

namespace cc {

struct Memory {
  // The force at a contact, which is the solver's first guess in the next step. A stack would sag without it.
  struct Load {
    cc_vec3 arm, normal, force;
  };

  static constexpr size_t head_numbers = 2, load_numbers = 9;
  static constexpr size_t most_loads = (CC_MAX_ENGINE_MEMORY - head_numbers) / load_numbers;

  bool is_asleep() const {
    return surroundings != 0;
  }

  void save(cc_engine_memory &saved) const;

  // Any numbers are safe. If it throws, nothing has changed.
  void load(const cc_engine_memory &saved);

  double calm_time = 0;    // Seconds for which it has been all but still.
  double surroundings = 0; // A sleeper's hash of them. It sleeps until that changes.
  std::vector<Load> loads;
};

} // namespace cc

#endif
