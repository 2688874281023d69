#include "world/shared_shape.h"

#include "geometry/invariants.h"
#include "world/definition.h"
#include "world/disposer.h"
#include "world/error.h"
#include "world/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Giving back the memory of a smaller shape takes no longer than starting a thread: about 0.1 ms. */
enum { LARGE_TRIANGLES = 16384 };

/* More shapes than this do not wait for a disposer, so a caller that outruns it is held instead of piling them up. */
enum { MOST_WAITING = 64 };

/* The making of a shape on another thread. */
typedef struct building {
  cc_shape_maker *make;
  void *context;
  cc_error error;
  atomic_bool ended;
  long process;       /* The one that has the thread. */
  cc_monitor monitor; /* Guards the two below. */
  cc_thread thread;
  bool running;
} building;

struct cc_shared_shape {
  atomic_size_t holders;
  cc_shape_kind kind;
  cc_geometry geometry;  /* Zeroed unless it has been built. */
  building *building;    /* NULL when it was built at once. */
  cc_shared_shape *next; /* Of those that wait for a disposer. */
};

static cc_shared_shape *new_empty(cc_shape_kind kind, cc_error *error) {
  cc_shared_shape *shape = calloc(1, sizeof *shape);
  if (!shape) {
    cc_fail(error, "out of memory for a shape");
    return NULL;
  }
  atomic_init(&shape->holders, 1);
  shape->kind = kind;
  return shape;
}

/* A cc_shape_maker for the copy of a definition. */
static cc_shared_shape *make_from_copy(void *context, cc_error *error) {
  cc_body_def *given = context;
  cc_shared_shape *shape = new_empty(given->shape, error);
  if (shape && cc_geometry_build(&shape->geometry, given, error)) {
    return shape;
  }
  cc_def_free(given);
  free(shape);
  return NULL;
}

static cc_body_def *copy_given(const cc_body_def *def, cc_error *error) {
  if (def->shared) {
    cc_fail(error, "shape: expected a kind of shape, got a shape that is built already");
    return NULL;
  }
  cc_body_def given = cc_def_geometry(def);
  given.surfaces = def->surfaces;
  given.surface_count = def->surface_count;
  return cc_check_def(&given, error) ? cc_def_copy(&given, error) : NULL;
}

cc_shared_shape *cc_shape_new(const cc_body_def *def, cc_error *error) {
  cc_body_def *given = copy_given(def, error);
  return given ? make_from_copy(given, error) : NULL;
}

static void build(cc_shared_shape *shape) {
  building *work = shape->building;
  cc_shared_shape *made = work->make(work->context, &work->error);
  if (made) {
    CC_ASSERT(made->kind == shape->kind && atomic_load(&made->holders) == 1 && !made->building);
    shape->geometry = made->geometry;
    free(made);
  }
  atomic_store(&work->ended, true);
}

static CC_THREAD_MAIN build_in_background(void *shape) {
  cc_thread_give_way();
  build(shape);
  return 0;
}

cc_shared_shape *cc_shape_start_making(cc_shape_kind kind, cc_shape_maker *make, void *context, cc_error *error) {
  cc_shared_shape *shape = new_empty(kind, error);
  building *work = shape ? calloc(1, sizeof *work) : NULL;
  if (!work) {
    free(shape);
    cc_fail(error, "out of memory for a shape");
    return NULL;
  }
  shape->building = work;
  work->make = make;
  work->context = context;
  work->process = cc_process_id();
  atomic_init(&work->ended, false);
  cc_monitor_init(&work->monitor);
  work->running = cc_thread_start(&work->thread, build_in_background, shape);
  if (!work->running) {
    build(shape); /* The platform has no thread to give. */
  }
  return shape;
}

cc_shared_shape *cc_shape_start(const cc_body_def *def, cc_error *error) {
  cc_body_def *given = copy_given(def, error);
  cc_shared_shape *shape = given ? cc_shape_start_making(given->shape, make_from_copy, given, error) : NULL;
  if (!shape) {
    cc_def_free(given);
  }
  return shape;
}

/* Until then, the geometry belongs to the other thread. */
static bool has_ended(const cc_shared_shape *shape) {
  return !shape->building || atomic_load(&shape->building->ended);
}

bool cc_shape_is_ready(const cc_shared_shape *shape) {
  cc_thread_help_others();
  return has_ended(shape) || shape->building->process != cc_process_id();
}

bool cc_shape_wait(cc_shared_shape *shape, cc_error *error) {
  building *work = shape->building;
  if (!work) {
    return true;
  }
  if (work->process == cc_process_id()) {
    cc_monitor_enter(&work->monitor);
    if (work->running) {
      cc_thread_join(work->thread);
      work->running = false;
    }
    cc_monitor_leave(&work->monitor);
  }
  if (!has_ended(shape)) {
    return cc_fail(error, "shape: the process forked while it was being built; start it again in the child");
  }
  return shape->geometry.given || cc_fail(error, "%s", work->error.message);
}

cc_shape_kind cc_shape_kind_of(const cc_shared_shape *shape) {
  return shape->kind;
}

const cc_geometry *cc_shape_geometry(const cc_shared_shape *shape) {
  CC_ASSERT(shape->geometry.given != NULL);
  return &shape->geometry;
}

const cc_body_def *cc_shape_definition(const cc_shared_shape *shape) {
  return has_ended(shape) ? shape->geometry.given : NULL;
}

cc_shared_shape *cc_shape_retain(cc_shared_shape *shape) {
  atomic_fetch_add(&shape->holders, 1);
  return shape;
}

static void destroy(cc_shared_shape *shape) {
  if (cc_shape_wait(shape, NULL)) {
    cc_geometry_free(&shape->geometry);
  }
  if (shape->building) {
    cc_monitor_destroy(&shape->building->monitor);
    free(shape->building);
  }
  free(shape);
}

/* Returns whether this was the last hold. */
static bool let_go(cc_shared_shape *shape) {
  return shape && atomic_fetch_sub(&shape->holders, 1) == 1;
}

void cc_shape_release(cc_shared_shape *shape) {
  if (let_go(shape)) {
    destroy(shape);
  }
}

static CC_THREAD_MAIN dispose(void *argument) {
  cc_disposer *disposer = argument;
  cc_thread_give_way();
  cc_monitor_enter(&disposer->monitor);
  while (disposer->waiting) {
    cc_shared_shape *shape = disposer->waiting;
    disposer->waiting = shape->next;
    disposer->count--;
    cc_monitor_leave(&disposer->monitor);
    destroy(shape);
    cc_monitor_enter(&disposer->monitor);
  }
  disposer->working = false;
  cc_monitor_leave(&disposer->monitor);
  return 0;
}

/* The shapes that were waiting stay: their pages are the parent's, and cost the child nothing. */
static void reopen_after_fork(cc_disposer *disposer) {
  if (disposer->open && disposer->process != cc_process_id()) {
    cc_disposer_open(disposer);
  }
}

/* False when the disposer is full, or the platform has no thread to give. */
static bool hand_over(cc_disposer *disposer, cc_shared_shape *shape) {
  reopen_after_fork(disposer);
  cc_monitor_enter(&disposer->monitor);
  if (!disposer->working) {
    if (disposer->started) {
      cc_thread_join(disposer->thread);
    }
    disposer->working = disposer->started = cc_thread_start(&disposer->thread, dispose, disposer);
  }
  bool taken = disposer->working && disposer->count < MOST_WAITING;
  if (taken) {
    shape->next = disposer->waiting;
    disposer->waiting = shape;
    disposer->count++;
  }
  cc_monitor_leave(&disposer->monitor);
  return taken;
}

void cc_disposer_open(cc_disposer *disposer) {
  *disposer = (cc_disposer){.open = true, .process = cc_process_id()};
  cc_monitor_init(&disposer->monitor);
}

void cc_disposer_release(cc_disposer *disposer, cc_shared_shape *shape) {
  if (let_go(shape)) {
    bool is_slow = !has_ended(shape) || shape->geometry.shape.triangle_count >= LARGE_TRIANGLES;
    if (!(is_slow && disposer->open && hand_over(disposer, shape))) {
      destroy(shape);
    }
  }
}

void cc_disposer_close(cc_disposer *disposer) {
  reopen_after_fork(disposer);
  if (disposer->started) {
    cc_thread_join(disposer->thread);
  }
  if (disposer->open) {
    cc_monitor_destroy(&disposer->monitor);
  }
  disposer->open = disposer->started = false;
}
