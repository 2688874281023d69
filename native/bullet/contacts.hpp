// Finds a dynamic body's contacts for one step, from poses and velocities alone.
//
// Bullet's own gathers a contact's points over several steps, in a cache that cannot be saved, and only once bodies
// overlap. These are found whole and ahead of time: each has a gap, which the solver lets close and no more.
#ifndef CC_BULLET_CONTACTS_HPP
#define CC_BULLET_CONTACTS_HPP

#include "bullet/body.hpp"
#include "bullet/clipping.hpp"

namespace cc {

struct Contact {
  btVector3 arm, other_arm; // From each centre.
  btScalar gap;
  btVector3 impulse; // On the body: a first guess, and then what the solver found.
};

// The contacts between two bodies that share a normal.
struct Patch {
  Rigid *body, *other;
  btVector3 normal; // Toward the body.
  size_t begin, end;
  bool rolls; // Whether they touch in a point or a line.
};

struct Contacts {
  std::vector<Patch> patches;
  std::vector<Contact> points;
};

// It works about the body's centre. Its lists are kept only to spare allocations.
class ContactFinder {
public:
  void find(Rigid &body, const std::vector<Rigid *> &others, btScalar dt, Contacts &contacts);

private:
  // A solid, or one triangle of a mesh.
  struct Obstacle {
    Rigid *owner;
    Convex convex;
    btVector3 travel;
    btScalar margin;
    int barrier; // The one that it gave, or lies behind.
  };

  // A plane that parts the body from an obstacle.
  struct Barrier {
    size_t obstacle;
    Separation separation; // With the body moved by `shift`, to where it meets the obstacle.
    btVector3 shift;
    btScalar reach; // A wider gap cannot close in this step.
  };

  static constexpr int undecided = -1, out_of_reach = -2;

  void gather(Rigid &other);
  void gather_triangles(const Obstacle &mesh);
  bool hides(const Barrier &barrier, const Obstacle &obstacle) const;
  int barrier_before(const Obstacle &obstacle) const;
  void try_face(size_t index);
  void slide_along_faces();
  void try_edges(size_t index);
  Barrier smoothed(const Barrier &edge) const;
  void decide_the_rest();
  void add_patches(int index, Contacts &contacts);
  void add_patch(const Barrier &barrier, Rigid &other, Contacts &contacts);
  void meet_obstacles(const Solid &solid, Contacts &contacts);

  Rigid *body = nullptr;
  btScalar dt = 0;
  Convex own{};
  btVector3 travel{0, 0, 0};
  std::vector<uint32_t> triangles; // Of the mesh that is being gathered.
  std::vector<Obstacle> obstacles;
  std::vector<Barrier> barriers, candidates;
  std::vector<Span> spans;
};

} // namespace cc

#endif
