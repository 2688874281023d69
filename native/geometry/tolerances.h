/* The tolerances of the exact tests, with what breaks when each is too small and too large. */
#ifndef CC_GEOMETRY_TOLERANCES_H
#define CC_GEOMETRY_TOLERANCES_H

/* m. Rounding in a distance near a capsule up to CC_NOISE_HEIGHT tall. Smaller: rounding stops a slide along a wall.
 * Larger: a character pressed into a wall creeps into it. */
#define CC_NOISE 4e-6F
#define CC_NOISE_HEIGHT 4.0F

/* m. An overlap this shallow is a touch. Smaller: seams between pieces are felt, and an exact fit jams. Larger: it
 * shows, and it must stay well under any useful skin width. */
#define CC_TOUCH 1e-4F

/* m. The deepest that a capsule may rest in a surface and still only touch it. Near CC_TOUCH, a query from where a
 * character stands finds its own floor. Larger: queries miss overlaps that show. */
#define CC_DEEPEST_TOUCH 6e-4F

/* Upward part of the normal under which a face has no height of its own, and its edges stand in. Smaller: the height
 * is rounding. Larger: a leaning wall is missed by this times its height. */
#define CC_UPRIGHT_COSINE 1e-5F

/* Squared sine under which two directions are the same. Smaller: rounding makes a face contact an edge contact.
 * Larger: a rounded edge feels flat. */
#define CC_PARALLEL 1e-8F

/* Share of a move by which it may cross a plane. Smaller: rounding jams a corridor that fits exactly. Larger: it adds
 * up to CC_NOISE in one move. */
#define CC_PLANE_SLACK 1e-5

/* m. Triangles that reach further from the feet are cut down before they become floats. Smaller costs time. Larger:
 * their rounding passes CC_NOISE. */
#define CC_FLOAT_RANGE 8.0

/* m. How close an iterative cast gets to a surface. Smaller: it never ends. Larger: it passes CC_NOISE. */
#define CC_CAST_GAP 1e-7

#endif
