#include "bullet/memory.hpp"

#include "geometry/invariants.h"

#include <cstring>

namespace cc {

static_assert(sizeof(Memory::Load) == Memory::load_numbers * sizeof(double));

void Memory::save(cc_engine_memory &saved) const {
  CC_ASSERT(loads.size() <= most_loads);
  saved.numbers[0] = calm_time;
  saved.numbers[1] = surroundings;
  saved.count = head_numbers;
  for (const Load &load : loads) {
    std::memcpy(&saved.numbers[saved.count], &load, sizeof load);
    saved.count += load_numbers;
  }
}

void Memory::load(const cc_engine_memory &saved) {
  const bool has_head = saved.count >= head_numbers;
  loads.resize(has_head ? (saved.count - head_numbers) / load_numbers : 0);
  calm_time = has_head ? saved.numbers[0] : 0;
  surroundings = has_head ? saved.numbers[1] : 0;
  for (size_t i = 0; i < loads.size(); i++) {
    std::memcpy(&loads[i], &saved.numbers[head_numbers + i * load_numbers], sizeof(Load));
  }
}

} // namespace cc
