#ifndef EMCUE_RUNTIME_H
#define EMCUE_RUNTIME_H

#include <cmqc.h>

/* Starts Go's runtime, or returns the reason why it cannot. Its threads keep the signal mask of the caller.
 * It may be called again only after it has failed. */
MQLONG start_go_runtime(void);

/* For a forked child, whose thread could otherwise hang in Go as it ends. */
void abandon_go_runtime(void);

#endif
