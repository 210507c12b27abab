/* What a loader and the core share. Change EMCUE_RUNTIME's number whenever this file changes its layout. */
#ifndef EMCUE_CALL_H
#define EMCUE_CALL_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include <cmqc.h>

/* One MQI call in progress. It lives on the caller's stack. */
typedef struct emcue_call {
  uint64_t thread;
  MQLONG comp_code;
  MQLONG reason;
  /* Set by the libraries that connect only through a channel. */
  bool client_only;
  sigset_t host_mask;
  /* The mask of the call that a signal handler interrupted to make this one, or NULL. */
  const sigset_t *outer_mask;
} emcue_call;

/* The state of the process is kept in the core, so that all four loaders see the same. */
struct emcue_runtime {
  /* Returns MQRC_NONE if the call may go on into Go. Asynchronous signals must be blocked. */
  MQLONG (*enter)(emcue_call *call);
  /* Follows each successful enter. */
  void (*leave)(const emcue_call *call);
  /* Answers a function that the core does not have. */
  void (*refuse)(emcue_call *call, MQHCONN hconn, char *function);
};

#define EMCUE_RUNTIME emcue_runtime_2

/* Blocks every signal that is not the thread's own fault. */
static inline void block_asynchronous_signals(sigset_t *previous) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t blocked;
  sigfillset(&blocked);
  for (unsigned i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

#endif
