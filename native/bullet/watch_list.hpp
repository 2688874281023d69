// The dynamic bodies that a step has to look at.
#ifndef CC_BULLET_WATCH_LIST_HPP
#define CC_BULLET_WATCH_LIST_HPP

#include "bullet/body.hpp"
#include "bullet/body_tree.hpp"

namespace cc {

// It has those that are awake, and the sleepers around which something may have changed. The rest cost a step nothing.
//
// It wakes nobody: a sleeper's hash of its surroundings decides that. So a body too many on the list changes no result,
// and a snapshot need not hold the list. Only `add` allocates.
class WatchList {
public:
  // For every body of the engine. If `add` throws, nothing has changed.
  void add(Body &body);
  void remove(Body &body);

  void watch(Body &dynamic);
  void watch_all();

  // For the place that a body leaves and for the one that it takes. It watches the body itself and its neighbours.
  void note_change(Body &body);

  // Whom a character stops changes without the engine being told, so each step asks around them.
  void watch_near_characters();

  // Takes off those that slept through a step. One with a character beside or on it stays, to notice when that goes.
  void prune();

  const std::vector<Body *> &bodies() const {
    return watched;
  }

private:
  void watch_neighbours(const Body &body);

  std::vector<Body *> watched, characters;
  size_t dynamic_count = 0;
  BodyTree beds; // Each dynamic body, where it was when it last left the list.
};

} // namespace cc

#endif
