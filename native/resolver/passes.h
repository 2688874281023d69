/* The resolver's passes. The comment over each group names its file, and rest.h says what a rest is. */
#ifndef CC_RESOLVER_PASSES_H
#define CC_RESOLVER_PASSES_H

#include <float.h>

#include "character_controller/riding.h"
#include "resolver/slide.h"

/* arguments.c */

bool cc_check_move(const cc_config *config, const cc_move *move, cc_error *error);

/** Checks the way ahead of a mover whose input has been applied. */
bool cc_check_travel(const cc_mover *mover, cc_error *error);

/* integration.c */

/** Applies the input to the velocity, and returns what air control added. */
cc_vec3 cc_integrate_input(cc_mover *mover, const cc_config *config, const cc_move *move);

/** The exact move under gravity in `time`. */
cc_vec3 cc_ballistic_move(const cc_mover *mover, double time);

/** Whether a vector along the mover's axes points up by more than the rounding of turning a level one onto them. */
static inline bool cc_rises(cc_vec3 v) {
  return v.y > 0 && v.y > cc_length(cc_horizontal(v)) * (16 * DBL_EPSILON);
}

/* recovery.c */

/** Gathers the nearby surfaces and frees the capsule from what it starts in. False when it cannot move at all. */
bool cc_recover(cc_mover *mover);

/** The same, for a mover whose earlier squeezes have been recalled. */
bool cc_free_capsule(cc_mover *mover);

/* plane_lock.c */

/** Gives a new mover its plane, and takes from its velocity and its gravity what lies across that. */
void cc_lock_to_plane(cc_mover *mover, const cc_plane_lock *plane);

/** The length of the part of a unit vector that lies in the mover's plane. */
float cc_share_in_plane(const cc_mover *mover, vec3s direction);

/** Replaces a cut with one that allows the same moves within the mover's plane, and turns none out of it. False, with
 * nothing changed, when the two are parallel. */
bool cc_confine_cut(const cc_mover *mover, cc_plane *cut);

/** Takes a capsule that has recovered straight to its plane, as far as it can go. It returns what `cc_recover` does. */
bool cc_approach_plane(cc_mover *mover, const cc_plane_lock *plane);

/* edge_guard.c */

/** From here on the mover's strides on the ground are guarded. */
void cc_start_guarding(cc_mover *mover);

/** Gives a slide of `move` that would end over a drop a safe end, and takes away the velocity toward the drop. */
void cc_guard_edge(cc_mover *mover, vec3s move, cc_slide *slide);

/* parting.c */

/** From here on the scene shows characters with these manners, as they stand to the capsule now. */
void cc_meet_characters(cc_mover *mover, cc_manners manners);

/** `cc_mover_gather`, with the characters as a move from here meets them, and their overlaps in the scene. */
const cc_body *cc_gather_in_company(cc_mover *mover);

/** Walks out of the characters that the capsule overlaps, and marks the light bodies that its feet will kick. False if
 * it overlapped none. */
bool cc_make_room(cc_mover *mover);

/* shove.c */

/** Moves the capsule as far as it can be pushed. One that is grounded walks, and is not pushed down. */
void cc_shove(cc_mover *mover, cc_vec3 move);

/** How far a capsule that stands or falls at `position` goes when another character shoves it by `move`. */
bool cc_resolve_shove(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                      cc_vec3 move, cc_vec3 *delta, cc_error *error);

/** For a mover that has not been told whether it stands. */
bool cc_has_footing(cc_mover *mover);

/** Slides freely, by any distance, among the bodies that pass a test. */
void cc_slide_among(cc_mover *mover, cc_body_test *sees, const void *context, cc_vec3 move);

/** Moves the capsule, in doubles, with no test for collision. */
void cc_mover_shift(cc_mover *mover, cc_vec3 move);

/** Sets the mover's `depth` for where it is. */
void cc_note_depth(cc_mover *mover);

/* ride.c, pushed.c */

/** How far a point went, in world space, if it moved with a body through the last step. */
cc_vec3 cc_moved_in_step(const cc_body *body, cc_vec3 point);

/** Whether a body is static, or kinematic and at rest. */
bool cc_stands_still(const cc_body *body);

/** A body, or the one under a stack of characters, if it is one that can move. `body` may be NULL. */
const cc_body *cc_carrier_of(const cc_world *world, const cc_body *body);

/** Pushes a rider that has been carried, and fills in the result's `push`, `squeezes` and `crusher`. `wanted_carry` is
 * how far its support would have taken it, in world space. */
void cc_be_pushed(cc_mover *mover, const cc_rider *rider, cc_vec3 wanted_carry, cc_ride_result *result);

/* push_out.c */

/** Moves `feet` to the nearest place where a capsule of `size` overlaps nothing. False when there is none nearby, or
 * when the capsule's axis is in a solid, so that the contacts do not tell the way. */
bool cc_push_out(cc_mover *mover, cc_size size, vec3s *feet);

/** The same for the mover itself, if that place is no further than `limit`. */
bool cc_push_out_within(cc_mover *mover, float limit);

/** The furthest that an overlap may throw the capsule. Further would be a teleport out of a tight place. */
static inline float cc_push_limit(cc_size size, const cc_contact *contact) {
  return size.radius - 2 * contact->gap;
}

/** Whether the capsule's middle would pass into or through a surface on this way. */
bool cc_crosses_surface(cc_mover *mover, cc_size size, vec3s from, vec3s to);

/* ground.c */

/** Finds what the foot touches as the tick begins. */
void cc_ground_find_contact(cc_mover *mover);

/** The nearest floor or ceiling within `distance` of that end: a face, or an edge that is no seam in a wall. */
bool cc_find_firm(cc_mover *mover, cc_end end, float distance, cc_rest *rest);

/** Whether a rest on an edge has a real ledge behind it. */
bool cc_is_exposed(cc_mover *mover, const cc_rest *rest, cc_end end);

/** Narrows a query to rests below a refused one. The margin doubles each time, so a fine mesh is soon passed. */
void cc_look_below(float refused_lift, int refusals, cc_rest_query *query);

/** The hit for a rest of the mover's foot. */
cc_hit cc_ground_hit(cc_mover *mover, cc_rest *ground, double distance);

/** Writes the ground hit of a character that stands. */
void cc_ground_report(cc_mover *mover);

/* footing.c */

/** Chooses the feet's height at each point that a walk tries, which is how it snaps down and follows slopes. */
cc_placer cc_ground_place;

/* step.c */

/** Step climb: the highest walkable rest at `feet` that is no more than a step above the ground left behind. */
bool cc_step_find_footing(cc_mover *mover, vec3s feet, cc_rest *footing);

/** Whether there is room overhead to start up onto a high edge. Without it, the step is a wall. */
bool cc_step_has_headroom(cc_mover *mover, vec3s feet, const cc_rest *edge);

/** How high the next contact may be before the ground in between must be looked at. */
float cc_step_reach(const cc_mover *mover, vec3s feet);

/** The greatest height that a step may reach if it begins with this steep contact. */
float cc_step_limit(const cc_mover *mover, const cc_rest *face);

/* bevel.c, bump.c. Each asks about a steep rest. If it holds, the rest takes the surface of the ground that it found.
 */

/** Whether there is a step's top straight uphill. */
bool cc_bevel_leads_to_step(cc_mover *mover, cc_rest *rest);

/** Whether there is walkable ground within a step straight downhill. */
bool cc_bevel_has_way_down(cc_mover *mover, cc_rest *rest);

/** Whether the way to `feet`, if it went on, would lead over the rest. */
bool cc_bump_is_passable(cc_mover *mover, vec3s feet, cc_rest *rest);

/* dead_end.c */

/** Stops the walker where it stands, as at a wall, if this slide of `move` leads nowhere. False, with nothing changed,
 * when the slide should be taken. */
bool cc_stop_at_dead_end(cc_mover *mover, vec3s move, const cc_slide *slide);

/* take_off.c */

/** For a grounded mover whose velocity has an upward part. False if that only comes of `up` turning. */
bool cc_is_take_off(const cc_mover *mover, const cc_config *config, double dt);

/* steep.c */

typedef enum cc_steep_hold { CC_STEEP_NONE, CC_STEEP_SLIDING, CC_STEEP_HELD } cc_steep_hold;

/** What steep faces do for the capsule where it is. `faces` is one rest for them all, with their joint normal, and
 * `downhill` the way that the capsule goes. */
cc_steep_hold cc_steep_test_hold(cc_mover *mover, cc_rest *faces, cc_vec3 *downhill);

/** Takes back the part of air control that would hold a character on steep ground. False if it is on none. */
bool cc_steep_cancel_control(cc_mover *mover, cc_vec3 control);

/** After a fall that slid: stands where steep faces hold the capsule, or else reports them as `_sliding`. */
void cc_steep_settle(cc_mover *mover, const cc_slide *fall);

/** Writes the ground hit of a character that is still sliding. */
void cc_steep_report(cc_mover *mover);

/** Walks along a trough. False, with nothing changed, when none holds the capsule at both ends of the move. */
bool cc_steep_walk(cc_mover *mover, vec3s move, const cc_slide *walls);

/* ceiling.c */

/** Ceiling bonk: ends the rise against this ceiling. */
void cc_ceiling_bonk(cc_mover *mover, const cc_rest *ceiling);

/** Corner correction: moves the capsule out from under an edge that it only clips. False, with nothing changed, when
 * it is too far under or has no room. */
bool cc_ceiling_slip_past(cc_mover *mover, const cc_rest *ceiling);

/* flat_base.c */

/** Raises a rest on a ledge's edge to the ledge's top, but never by more than `max_lift`. False when the rest is then
 * below `min_lift`. With a round base it changes nothing. */
bool cc_flat_base_rest(cc_mover *mover, vec3s feet, float min_lift, float max_lift, cc_rest *rest);

/* crush.c */

/** Sets aside the movable body that the capsule is deepest in. False when it is in none. */
bool cc_crush_set_aside(cc_mover *mover, const cc_body *enclosing);

/** Sets aside this body. False when too many are already. */
bool cc_crush_add(cc_mover *mover, const cc_body *body);

/** Passes the bodies that the `cc_crush` in its context has not set aside. */
cc_body_test cc_is_no_crusher;

/** Makes the scene show all but what has been set aside. */
void cc_crush_look_past(cc_mover *mover);

/** Whether the capsule is in a press and `body` is loose. One that is crushed too is thrown about, and moves nobody. */
bool cc_crush_holds_against(const cc_mover *mover, const cc_body *body);

/** Pushes the capsule out of `pusher` and into the light bodies in its way, which it sets aside. False if it is still
 * held. */
bool cc_crush_push_into_loose(cc_mover *mover, const cc_body *pusher, float limit);

/** The way out of one body. It has no body when the capsule is clear of that one's surface and of a solid's inside. */
cc_hit cc_crush_overlap(cc_mover *mover, const cc_body *body);

/** Whether the capsule overlaps a body, or is inside a closed mesh. */
bool cc_crush_is_in(cc_mover *mover, const cc_body *body);

static inline bool cc_was_squeezed(const cc_mover *mover) {
  const cc_filter *filter = mover->scene.view.filter;
  return CC_RARELY(filter && filter->self && filter->self->burden->squeeze_count > 0);
}

/** For a character that was squeezed: sets aside the bodies that still squeeze it, and adds them to `lasting`. */
void cc_crush_recall(cc_mover *mover, cc_squeezes *lasting);

/** A squeeze's plane in world space, with how far the capsule reaches behind it. */
cc_hit cc_squeeze_measure(const cc_mover *mover, const cc_squeeze *squeeze);

/** Writes the ground hit of a character that is squeezed from below. */
void cc_crush_report(cc_mover *mover);

/* walk.c, air.c */

/** One stride on the ground. */
void cc_stride_on_ground(cc_mover *mover, double time);

/** One stride in the air. */
void cc_stride_in_air(cc_mover *mover, double time);

/** Lands a character that is still rising on a platform that touches it and rises faster, and says if it did. */
bool cc_land_if_overtaken(cc_mover *mover);

/** The vertical part of a stride, for a character that has just walked off its ground. */
void cc_start_falling(cc_mover *mover, double time);

/** Runs the next stride of the tick. */
void cc_take_stride(cc_mover *mover);

/** Runs all the passes of a move that has been checked, on a mover that has just been set up for it. */
bool cc_run_passes(cc_mover *mover, const cc_config *config, const cc_move *move, cc_error *error);

#endif
