/* Frees shapes on another thread, as the system can take milliseconds to take a large one's memory back. The thread
 * lives only while there is work. A disposer has one owner, which calls it from one thread at a time. */
#ifndef CC_WORLD_DISPOSER_H
#define CC_WORLD_DISPOSER_H

#include "character_controller/shapes.h"
#include "world/threads.h"

typedef struct cc_disposer {
  bool open;
  long process; /* The one that opened it. */
  bool started; /* `thread` is yet to be joined. */
  cc_thread thread;
  cc_monitor monitor; /* Guards the three below. */
  bool working;
  cc_shared_shape *waiting;
  size_t count;
} cc_disposer;

void cc_disposer_open(cc_disposer *disposer);

/** `cc_shape_release`, but it does not wait for a large or unfinished shape unless the disposer is closed. */
void cc_disposer_release(cc_disposer *disposer, cc_shared_shape *shape);

/** Waits until all that it was given is freed. */
void cc_disposer_close(cc_disposer *disposer);

#endif
