#include "bullet/memory.hpp"

#include "geometry/invariants.h"

#include <cstring>

namespace cc {
namespace {

template <class Part> constexpr size_t numbers_in = sizeof(Part) / sizeof(double);

template <class Part> void append(cc_engine_memory &saved, const Part &part) {
  CC_ASSERT(saved.count + numbers_in<Part> <= CC_MAX_ENGINE_MEMORY);
  std::memcpy(&saved.numbers[saved.count], &part, sizeof part);
  saved.count += numbers_in<Part>;
}

} // namespace

void Memory::save(cc_engine_memory &saved) const {
  saved.count = 0;
  if (is_asleep()) {
    append(saved, surroundings);
    return;
  }
  append(saved, calm);
  for (const Load &load : loads) {
    append(saved, load);
  }
}

void Memory::load(const cc_engine_memory &saved) {
  const bool was_awake = saved.count >= numbers_in<Calm>;
  loads.resize(was_awake ? (saved.count - numbers_in<Calm>) / numbers_in<Load> : 0);
  surroundings = saved.count == 1 ? saved.numbers[0] : 0;
  calm = {};
  if (was_awake) {
    std::memcpy(&calm, saved.numbers, sizeof calm);
  }
  for (size_t i = 0; i < loads.size(); i++) {
    std::memcpy(&loads[i], &saved.numbers[numbers_in<Calm> + i * numbers_in<Load>], sizeof(Load));
  }
}

} // namespace cc
