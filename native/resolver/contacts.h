/* The solids that a capsule touches, whoever moved. */
#ifndef CC_RESOLVER_CONTACTS_H
#define CC_RESOLVER_CONTACTS_H

#include "character_controller/resolver.h"

typedef struct cc_contact_query {
  cc_vec3 position; /* The feet. */
  bool stands;      /* On any ground. A one-way body is touched only by a foot that does. */
  double reach;     /* How near a body must be. */
  /* Where the feet were before the last step, for the bodies met on a straight way since. May be NULL. */
  const cc_vec3 *from;
  bool stepped; /* Whether bodies moved meanwhile. */
} cc_contact_query;

/** One hit for each body. A normal points to the capsule, and `distance` is the gap, which is 0 for an overlap and for
 * a body that was met on the way. */
typedef struct cc_contacts {
  cc_hit *hits; /* The caller's, in no order. */
  size_t capacity;
  size_t count; /* Of all that were found, which may be more than fit. */
} cc_contacts;

bool cc_find_contacts(const cc_world *world, const cc_config *config, const cc_filter *filter,
                      const cc_contact_query *query, cc_contacts *contacts, cc_error *error);

#endif
