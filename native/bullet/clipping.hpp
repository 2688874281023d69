// Where two features face each other.
#ifndef CC_BULLET_CLIPPING_HPP
#define CC_BULLET_CLIPPING_HPP

#include "bullet/convex.hpp"

namespace cc {

// A point of the lower feature, and how far above it the upper one is.
struct Span {
  btVector3 point;
  btScalar height;
};

// Whether `point` lies straight above or below the face, or within `tolerance` of that.
bool is_over(const Feature &face, const btVector3 &point, btScalar tolerance);

// Adds the corners of the area in which the two overlap when seen along `up`. A point or a line that crosses another
// gives none.
void add_overlap(const Feature &upper, const Feature &lower, const btVector3 &up, std::vector<Span> &spans);

} // namespace cc

#endif
