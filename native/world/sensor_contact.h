/* Whether a capsule touches one sensor, where it is or on its way there. The capsule's `up` is of unit length. */
#ifndef CC_WORLD_SENSOR_CONTACT_H
#define CC_WORLD_SENSOR_CONTACT_H

#include "character_controller/sensors.h"

/** Whether the sensor's surface passes through the capsule. */
bool cc_sensor_is_crossed(const cc_world *world, const cc_body *sensor, const cc_capsule *capsule);

/** Whether they overlapped anywhere on the way. `share` is how much of it had been gone by then, or else 1. */
bool cc_sensor_is_met(const cc_world *world, const cc_body *sensor, const cc_capsule *capsule, const cc_way *way,
                      double *share);

/** How far from a straight way a sensor may be now that met a capsule on it. */
double cc_way_drift(const cc_world *world, double steps, bool is_carried);

#endif
