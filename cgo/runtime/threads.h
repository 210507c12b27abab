/* Go ends the process if it cannot start a thread. So all that it will ever have are started before it is. */
#ifndef EMCUE_THREADS_H
#define EMCUE_THREADS_H

#include <cmqc.h>

/* The threads keep the signal mask of the caller. If it fails, none is left. */
MQLONG reserve_threads(void);

#endif
