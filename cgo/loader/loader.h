#ifndef EMCUE_LOADER_H
#define EMCUE_LOADER_H

#include "call.h"

/* An exported function. Its Go half, if it has one, is found at its first call. */
struct entry {
  char *name;
  const char *symbol;
  void *_Atomic served_by;
};

/* A call, with what must be put back after it. */
struct visit {
  emcue_call call;
  const struct emcue_runtime *entered;
  int host_errno;
  int host_cancel_state;
};

#pragma GCC visibility push(hidden)

/* Returns the core's function for entry, or NULL if the call already has its answer. */
void *begin_visit(struct visit *visit, struct entry *entry, MQHCONN hconn);

/* Follows every begin_visit. Either pointer may be NULL. */
void end_visit(struct visit *visit, PMQLONG comp_code, PMQLONG reason);

#pragma GCC visibility pop

#endif
