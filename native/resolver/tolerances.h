/* The resolver's tolerances, with what breaks when each is too small and too large. */
#ifndef CC_RESOLVER_TOLERANCES_H
#define CC_RESOLVER_TOLERANCES_H

#include "geometry/tolerances.h"

/* m. An overlap deeper than this is recovered from. Near CC_TOUCH, recovery fights the slide and the character
 * jitters. Larger: it rests visibly inside things. */
#define CC_OVERLAP (CC_DEEPEST_TOUCH / 2)

/* m/s. Turned axes leave less than this of a level velocity in Y. Smaller: that counts as a rise or a fall. Larger: the
 * top of a jump does not. */
#define CC_LEVEL_SPEED 1e-9

/* m. A gap this narrow still holds the character. Smaller: it loses its ground on curved surfaces. Larger: it hovers.
 */
#define CC_HOLD_GAP 5e-4F

/* m. How far from the foot to look for the ground that it stands on already. At CC_HOLD_GAP, rounding loses ground that
 * only just holds it. Larger: ground that it has left is taken for a contact. */
#define CC_CONTACT_REACH (2 * CC_HOLD_GAP)

/* m. Slack in the step and snap limits, and how finely the ground's profile is measured. Smaller: a step of exactly the
 * limit depends on rounding. Larger: the limits stop being true to 2 mm. */
#define CC_HEIGHT_SLACK 5e-4F

/* m. A ledge shallower than this, or than the radius over CC_TREADS_PER_RADIUS, is part of the wall behind it. Smaller:
 * badly aligned wall pieces can be stood on. Larger: narrow treads are refused. */
#define CC_MIN_TREAD 0.02F
#define CC_TREADS_PER_RADIUS 10

/* Radii moved between two looks at the world. Smaller costs time. Larger cuts corners between looks (1.4% of the
 * radius at a third), and at 1 tunnels. */
#define CC_STRIDE (1.0F / 3)

/* Degrees added to the slope limit. Smaller: a slope of exactly the limit depends on how its mesh was rounded. */
#define CC_SLOPE_SLACK 0.02

/* Degrees. The steepest slope limit that is honoured: at 90 a wall would be a floor with no height. */
#define CC_STEEPEST_SLOPE 89.0

/* Sine of the steepest crease between steep faces that still holds a character, 15 degrees. Smaller: it slides along a
 * nearly level trough and cannot jump. Larger: the inner corner of two steep slopes can be climbed by jumping. */
#define CC_HOLD_SINE 0.259F

/* Downward part of the normal from which a face is a ceiling, 60 degrees from level. Smaller: a leaning wall ends a
 * jump. Larger: a pitched roof throws the character sideways. */
#define CC_CEILING_COSINE 0.499F

/* Upward part of the normal under which a face is a wall, not steep ground, 87 degrees. Smaller: falling beside a wall
 * counts as sliding. Larger: cliffs do not. */
#define CC_WALL_COSINE 0.05F

/* The same for the face of a step, 89.94 degrees. Smaller: rounding decides the height on it. Larger: a face that leans
 * back by more than a stride keeps the foot from the top. */
#define CC_RISER_COSINE 1e-3F

/* Share of the wanted speed under which the character is blocked. Smaller: rounding hides a head-on wall. Larger: a
 * slow slide counts as one. */
#define CC_BLOCKED_SHARE 1e-3

#endif
