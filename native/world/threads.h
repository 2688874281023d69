/* The little that shapes and crowds need of the system's threads. A monitor is a lock with two signals to wait for. */
#ifndef CC_WORLD_THREADS_H
#define CC_WORLD_THREADS_H

#include <stdbool.h>

typedef enum cc_signal { CC_WORK_POSTED, CC_WORK_DONE } cc_signal;

/* Some systems' default is less than a resolve needs. */
enum { CC_THREAD_STACK = 1 << 20 };

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

#define CC_THREAD_MAIN unsigned __stdcall

typedef HANDLE cc_thread;
typedef struct cc_monitor {
  SRWLOCK lock;
  CONDITION_VARIABLE signals[2];
} cc_monitor;

static inline bool cc_thread_start(cc_thread *thread, unsigned(__stdcall *run)(void *), void *argument) {
  *thread = (HANDLE)_beginthreadex(NULL, CC_THREAD_STACK, run, argument, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return *thread != NULL;
}

static inline void cc_thread_join(cc_thread thread) {
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

static inline void cc_thread_give_way(void) {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

static inline void cc_thread_help_others(void) {}

static inline long cc_processor_count(void) {
  return (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static inline long cc_process_id(void) {
  return (long)GetCurrentProcessId();
}

static inline void cc_monitor_init(cc_monitor *monitor) {
  *monitor = (cc_monitor){SRWLOCK_INIT, {CONDITION_VARIABLE_INIT, CONDITION_VARIABLE_INIT}};
}

static inline void cc_monitor_destroy(cc_monitor *monitor) {
  (void)monitor;
}

static inline void cc_monitor_enter(cc_monitor *monitor) {
  AcquireSRWLockExclusive(&monitor->lock);
}

static inline void cc_monitor_leave(cc_monitor *monitor) {
  ReleaseSRWLockExclusive(&monitor->lock);
}

static inline void cc_monitor_wait(cc_monitor *monitor, cc_signal which) {
  SleepConditionVariableSRW(&monitor->signals[which], &monitor->lock, INFINITE, 0);
}

static inline void cc_monitor_wake(cc_monitor *monitor, cc_signal which) {
  WakeAllConditionVariable(&monitor->signals[which]);
}

#else

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__EMSCRIPTEN_PTHREADS__)
#include <emscripten/threading.h>

/* A page loads a new worker only once its main thread is back in the event loop, so a thread that needs one would never
 * run while the main thread waits for it. */
bool cc_thread_would_run(void);

/* The main thread does the other threads' file calls, and a caller that polls in a loop gives it no other chance. */
static inline void cc_thread_help_others(void) {
  emscripten_current_thread_process_queued_calls();
}
#else
static inline bool cc_thread_would_run(void) {
  return true;
}

static inline void cc_thread_help_others(void) {}
#endif

#define CC_THREAD_MAIN void *

typedef pthread_t cc_thread;
typedef struct cc_monitor {
  pthread_mutex_t lock;
  pthread_cond_t signals[2];
} cc_monitor;

static inline bool cc_thread_start(cc_thread *thread, void *(*run)(void *), void *argument) {
  pthread_attr_t attributes;
  if (!cc_thread_would_run() || pthread_attr_init(&attributes) != 0) {
    return false;
  }
  bool started = pthread_attr_setstacksize(&attributes, CC_THREAD_STACK) == 0 &&
                 pthread_create(thread, &attributes, run, argument) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

static inline void cc_thread_join(cc_thread thread) {
  pthread_join(thread, NULL);
}

/* Lowers the calling thread's priority, and hands back the game's core if it was started on that. At the lowest
 * priority it would starve on a busy machine. Elsewhere than on Linux, the call would lower the whole process. */
static inline void cc_thread_give_way(void) {
#if defined(__linux__)
  (void)setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
  (void)sched_yield();
#endif
}

static inline long cc_processor_count(void) {
  return sysconf(_SC_NPROCESSORS_ONLN);
}

/* After `fork`, the child has none of its parent's threads. It must not join one, or take a lock that one may hold. */
static inline long cc_process_id(void) {
  return (long)getpid();
}

static inline void cc_monitor_init(cc_monitor *monitor) {
  *monitor = (cc_monitor){PTHREAD_MUTEX_INITIALIZER, {PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER}};
}

static inline void cc_monitor_destroy(cc_monitor *monitor) {
  pthread_cond_destroy(&monitor->signals[CC_WORK_POSTED]);
  pthread_cond_destroy(&monitor->signals[CC_WORK_DONE]);
  pthread_mutex_destroy(&monitor->lock);
}

static inline void cc_monitor_enter(cc_monitor *monitor) {
  pthread_mutex_lock(&monitor->lock);
}

static inline void cc_monitor_leave(cc_monitor *monitor) {
  pthread_mutex_unlock(&monitor->lock);
}

static inline void cc_monitor_wait(cc_monitor *monitor, cc_signal which) {
  pthread_cond_wait(&monitor->signals[which], &monitor->lock);
}

static inline void cc_monitor_wake(cc_monitor *monitor, cc_signal which) {
  pthread_cond_broadcast(&monitor->signals[which]);
}

#endif

#endif
