/* The C side of the core: it knows the host's threads and forks, and admits each call into Go. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "call.h"
#include "log.h"
#include "runtime.h"
#include "wait.h"

/* In cgo/core. */
void emcueThreadEnded(uint64_t thread);
void emcueRefuse(emcue_call *call, MQHCONN hconn, char *function);

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool started;
static bool forked; /* Go's threads do not exist in a child, so it must never enter Go */

static pthread_key_t thread_end;
static atomic_uint_fast64_t last_thread;
static _Thread_local uint64_t this_thread;
static _Thread_local bool end_was_postponed;

static void on_thread_end(void *marker) {
  if (forked) return;
  /* Wait one round of destructors, because one of the host's may be about to call MQDISC. */
  if (!end_was_postponed) {
    end_was_postponed = true;
    if (pthread_setspecific(thread_end, marker) == 0) return;
  }
  int host_errno = errno;
  sigset_t host_mask;
  block_asynchronous_signals(&host_mask);
  emcueThreadEnded(this_thread);
  this_thread = 0;
  pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
  errno = host_errno;
}

static void before_fork(void) {
  pthread_mutex_lock(&start_lock);
  emcue_lock_sockets();
}

static void in_parent(void) {
  emcue_unlock_sockets();
  pthread_mutex_unlock(&start_lock);
}

static void in_child(void) {
  if ((forked = started)) abandon_go_runtime();
  emcue_close_inherited_sockets();
  pthread_mutex_unlock(&start_lock);
}

static bool watching;

static void watch_host(void) {
  watching = pthread_atfork(before_fork, in_parent, in_child) == 0 && pthread_key_create(&thread_end, on_thread_end) == 0;
}

/* A start that is refused is tried again at the next call, when the host may have made room. */
static MQLONG start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_host);
  if (!watching) return refuse_to_start(MQRC_RESOURCE_PROBLEM, "the program has used up its thread-specific keys, or its memory");
  pthread_mutex_lock(&start_lock);
  MQLONG reason = started ? MQRC_NONE : start_go_runtime();
  started = reason == MQRC_NONE;
  pthread_mutex_unlock(&start_lock);
  return reason;
}

static MQLONG enter(emcue_call *call) {
  if (forked) return MQRC_ENVIRONMENT_ERROR;
  MQLONG reason = started ? MQRC_NONE : start();
  if (reason != MQRC_NONE) return reason;
  if (!this_thread) {
    if (pthread_setspecific(thread_end, &this_thread) != 0) return MQRC_STORAGE_NOT_AVAILABLE;
    this_thread = ++last_thread;
  }
  call->thread = this_thread;
  call->outer_mask = emcue_wait_mask;
  emcue_wait_mask = &call->host_mask;
  return MQRC_NONE;
}

static void leave(const emcue_call *call) { emcue_wait_mask = call->outer_mask; }

const struct emcue_runtime EMCUE_RUNTIME = {enter, leave, emcueRefuse};
