/* What threads.h needs of Emscripten's JavaScript. */
#include "world/threads.h"

#if defined(__EMSCRIPTEN_PTHREADS__)

#include <emscripten.h>
#include <emscripten/threading.h>

/* clang-format off */
EM_JS(int, cc_idle_worker_count, (void), { return PThread.unusedWorkers.length; })
/* clang-format on */

bool cc_thread_would_run(void) {
  return emscripten_has_threading_support() && (!emscripten_is_main_runtime_thread() || cc_idle_worker_count() > 0);
}

#endif
