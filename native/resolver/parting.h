/* Parting for characters that are no bodies of the world, such as a crowd's. */
#ifndef CC_RESOLVER_PARTING_H
#define CC_RESOLVER_PARTING_H

#include "character_controller/resolver.h"
#include "world/company.h"

/** The furthest that parting takes a character in `dt`. */
double cc_parting_reach(double radius, double dt);

/** How far a character gets with `parting`. `move` is a checked one, from where a resolve has left it. */
cc_vec3 cc_resolve_parting(const cc_world *world, const cc_config *config, const cc_filter *filter, const cc_move *move,
                           cc_parting parting);

#endif
