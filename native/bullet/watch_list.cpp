#include "bullet/watch_list.hpp"

namespace cc {
namespace {

void append(std::vector<Body *> &list, Body &body) {
  list.push_back(&body);
  body.slot = list.size() - 1;
}

void erase(std::vector<Body *> &list, Body &body) {
  CC_ASSERT(list[body.slot] == &body);
  list[body.slot] = list.back();
  list[body.slot]->slot = body.slot;
  list.pop_back();
  body.slot = Body::unlisted;
}

} // namespace

void WatchList::add(Body &body) {
  if (is_character(body)) {
    append(characters, body);
  } else if (is_dynamic(body)) {
    if (watched.capacity() == dynamic_count) {
      watched.reserve(2 * dynamic_count + 1);
    }
    beds.insert(body.rigid->bed, body.swept, &body);
    dynamic_count++;
  }
  body.watch_list = this;
  note_change(body);
}

void WatchList::remove(Body &body) {
  note_change(body);
  if (is_character(body)) {
    erase(characters, body);
  } else if (is_dynamic(body)) {
    erase(watched, body);
    beds.remove(body.rigid->bed);
    dynamic_count--;
  }
}

void WatchList::watch(Body &dynamic) {
  CC_ASSERT(is_dynamic(dynamic));
  if (dynamic.slot == Body::unlisted) {
    CC_ASSERT(watched.size() < watched.capacity());
    append(watched, dynamic);
  }
}

void WatchList::watch_all() {
  constexpr double far = 1e30;
  beds.visit(cc_bounds{{-far, -far, -far}, {far, far, far}}, [&](void *data) { watch(*static_cast<Body *>(data)); });
}

void WatchList::watch_neighbours(const Body &body) {
  if (watched.size() == dynamic_count) {
    return;
  }
  const cc_vec3 around = cc_vec(2 * neighbourhood, 2 * neighbourhood, 2 * neighbourhood); // With room for rounding.
  beds.visit(cc_bounds{cc_sub(body.swept.low, around), cc_add(body.swept.high, around)}, [&](void *data) {
    if (Body &dynamic = *static_cast<Body *>(data); collide(dynamic, body)) {
      watch(dynamic);
    }
  });
}

void WatchList::note_change(Body &body) {
  if (is_dynamic(body)) {
    watch(body);
  }
  if (!is_character(body)) {
    watch_neighbours(body);
  }
}

void WatchList::watch_near_characters() {
  for (const Body *character : characters) {
    watch_neighbours(*character);
  }
}

void WatchList::prune() {
  for (size_t i = watched.size(); i > 0; i--) {
    Body &body = *watched[i - 1];
    if (const Rigid &rigid = *body.rigid; !rigid.stepped && !rigid.attended) {
      beds.update(body.rigid->bed, body.swept, 0);
      erase(watched, body);
    }
  }
}

} // namespace cc
