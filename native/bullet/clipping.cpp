#include "bullet/clipping.hpp"

#include <utility>

namespace cc {
namespace {

// A face that is turned less than this toward the other is seen edge on. A cosine.
constexpr btScalar least_facing = btScalar(0.05);

// Two lines lie along each other while the sine between them, seen from above, is under this. Less: a can that lies on
// another rocks from end to end. More: a log is held up where it has left the one beneath.
constexpr btScalar parallel_sine = btScalar(0.15);

// Keeps the part of `from` that is behind the plane through `origin`.
void cut(const Feature &from, const btVector3 &origin, const btVector3 &outward, Feature &kept) {
  kept.count = 0;
  for (int i = 0; i < from.count; i++) {
    const btScalar here = outward.dot(from[i] - origin);
    const btScalar next = outward.dot(from[i + 1] - origin);
    if (here <= 0) {
      kept.add(from[i]);
    }
    if ((here <= 0) != (next <= 0) && (from.is_face() || i == 0)) {
      kept.add(from[i].lerp(from[i + 1], here / (here - next)));
    }
  }
}

bool is_behind(const Feature &feature, const btVector3 &origin, const btVector3 &outward) {
  for (int i = 0; i < feature.count; i++) {
    if (!(outward.dot(feature[i] - origin) <= 0)) {
      return false;
    }
  }
  return true;
}

// Reports each corner of what is left of `other` over `base`, with its height along `up`.
template <class Report>
void clip(const Feature &base, const Feature &other, const btVector3 &up, const Report &report) {
  Feature buffers[2];
  const Feature *rest = &other;
  for (int i = 0; i < base.count && rest->count > 0; i++) {
    const btVector3 edge = base[i + 1] - base[i];
    if (const btVector3 outward = base.is_face() ? edge.cross(up) : -edge; !is_behind(*rest, base[i], outward)) {
      Feature &kept = buffers[rest == &buffers[0] ? 1 : 0];
      cut(*rest, base[i], outward, kept);
      rest = &kept;
    }
  }
  // A line stands for the strip that is level across it.
  const btVector3 along = base[1] - base[0];
  const btVector3 normal = base.is_face() ? base.normal : along.cross(up).cross(along);
  for (int i = 0; i < rest->count; i++) {
    report((*rest)[i], normal.dot((*rest)[i] - base[0]) / normal.dot(up));
  }
}

bool lie_along(const Feature &a, const Feature &b, const btVector3 &up) {
  if (a.count != 2 || b.count != 2) {
    return false;
  }
  const btVector3 first = (a[1] - a[0]).safeNormalize();
  const btVector3 second = (b[1] - b[0]).safeNormalize();
  return btFabs(first.cross(second).dot(up)) < parallel_sine && btFabs(second.dot(up)) < SIMDSQRT12 &&
         btFabs(first.dot(second)) > SIMDSQRT12;
}

} // namespace

bool is_over(const Feature &face, const btVector3 &point, btScalar tolerance) {
  for (int i = 0; i < face.count; i++) {
    const btVector3 outward = (face[i + 1] - face[i]).cross(face.normal);
    if (const btScalar beyond = outward.dot(point - face[i]); beyond > 0 && beyond > tolerance * outward.length()) {
      return false;
    }
  }
  return face.is_face();
}

void add_overlap(const Feature &upper, const Feature &lower, const btVector3 &up, std::vector<Span> &spans) {
  const btScalar upper_facing = upper.is_face() ? -upper.normal.dot(up) : 0;
  const btScalar lower_facing = lower.is_face() ? lower.normal.dot(up) : 0;
  if (lower_facing >= btMax(upper_facing - least_facing, least_facing) || lie_along(upper, lower, up)) {
    clip(lower, upper, up, [&](const btVector3 &point, btScalar height) {
      spans.push_back({point - up * height, height});
    });
  } else if (upper_facing >= least_facing) {
    clip(upper, lower, -up, [&](const btVector3 &point, btScalar height) { spans.push_back({point, height}); });
  }
}

} // namespace cc
