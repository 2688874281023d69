// Convex shapes as contacts see them: a core with sharp edges, and a rounding all over it. Bodies that rest on each
// other still have their cores apart, where the distance between them is cheap to find and its direction is sure.
#ifndef CC_BULLET_CONVEX_HPP
#define CC_BULLET_CONVEX_HPP

#include "character_controller/types.h"

#include <LinearMath/btTransform.h>

#include <array>
#include <vector>

namespace cc {

// The part of a core that is turned one way: a point, a line, or a face with its corners in order.
struct Feature {
  void add(const btVector3 &point) {
    if (count < int(points.size())) {
      points[size_t(count++)] = point;
    }
  }

  bool is_face() const {
    return count >= 3;
  }

  const btVector3 &operator[](int index) const {
    return points[size_t(index == count ? 0 : index)];
  }

  std::array<btVector3, 16> points; // One octagon cut by another has so many.
  int count = 0;
  btVector3 normal{0, 0, 0}; // A face's. It points outward, and the corners run anticlockwise about it.
};

// Picks, from any number of points in a plane, those that lie furthest in each of eight directions.
class Outline {
public:
  static constexpr size_t directions = 8;

  // `lead`, of unit length and across `normal`, is the first direction.
  Outline(const btVector3 &normal, const btVector3 &lead);

  btVector3 direction(size_t index) const;
  void offer(const btVector3 &point, int number);

  // Calls `report` once with the number of each point that was picked, anticlockwise.
  template <class Report> void each(const Report &report) const {
    bool any = false;
    for (size_t i = 0; i < directions; i++) {
      if (picked[i] != picked[(i + 1) % directions]) {
        report(picked[i]);
        any = true;
      }
    }
    if (!any && picked[0] >= 0) {
      report(picked[0]);
    }
  }

private:
  btVector3 lead, side;
  std::array<btScalar, directions> furthest;
  std::array<int, directions> picked;
};

// A direction across `normal` that no edge of a box that was placed by hand is likely to share.
btVector3 skew_across(const btVector3 &normal);

// A box, sphere, capsule, cylinder or hull, in the body's axes and about its centre of mass.
class Solid {
public:
  // Only a loose body has its edges rounded: a floor of tiles must have no grooves.
  Solid(const cc_shape &shape, cc_vec3 centre, bool loose);

  btVector3 support(const btVector3 &direction) const;

  // A face with a round rim or many corners comes as an octagon, which reaches that rim toward `lead`.
  Feature feature(const btVector3 &direction, const btVector3 &lead) const;

  // The normal of the flat face that `point` is furthest in front of. A sphere or a capsule gives zero.
  btVector3 front(const btVector3 &point) const;

  // The part of a spin that changes the space that the solid takes up.
  btVector3 sway(const btVector3 &spin) const;

  // Surfaces that differ by less than this are level with each other.
  btScalar flush() const {
    return skin / 4;
  }

  btScalar rounding = 0;
  btScalar inner_radius = 0, outer_radius = 0; // Of the balls about the centre that it holds, and that hold it.
  btScalar skin = 0;                           // Nearer than this, it touches.

private:
  void take_hull(cc_vec3 centre);
  Feature box_feature(const btVector3 &direction) const;
  Feature side_feature(const btVector3 &direction) const;
  Feature cap_feature(const btVector3 &direction, const btVector3 &lead) const;
  Feature hull_feature(const btVector3 &direction, const btVector3 &lead) const;
  size_t furthest_corner(const btVector3 &direction) const;

  const cc_shape *shape;
  btVector3 half{0, 0, 0};                 // The core's extents, but for a hull.
  std::vector<btVector3> corners, normals; // A hull's; the normals are by triangle.
};

// A solid or a triangle, in place.
struct Convex {
  btScalar rounding() const {
    return solid ? solid->rounding : 0;
  }

  // These are as for a solid. A triangle has a face on each side.
  btVector3 support(const btVector3 &direction) const;
  Feature feature(const btVector3 &direction, const btVector3 &lead) const;
  btVector3 front(const btVector3 &point) const;

  // How far its surface reaches along a direction of unit length.
  btScalar extent(const btVector3 &direction) const {
    return direction.dot(support(direction)) + rounding();
  }

  const Solid *solid; // Null for a triangle.
  btMatrix3x3 rows;   // A solid's rotation, or a triangle's corners.
  btVector3 centre;   // Of the body.
};

// The shortest way between two surfaces, or out of their overlap.
struct Separation {
  btVector3 normal; // Toward the first.
  btVector3 point;  // On the second.
  btScalar distance;
};

// Measures with the first moved by `shift`. Returns false if Bullet's search fails.
bool find_separation(const Convex &first, const btVector3 &shift, const Convex &second, Separation &found);

} // namespace cc

#endif
