/* The threads that run a program's callbacks, and the step from the core into one. */
#ifndef EMCUE_CALLBACK_H
#define EMCUE_CALLBACK_H

#include <stdint.h>

#include <cmqc.h>

/* Starts a thread that passes work to emcueRunThread. Returns 0 or an error number. */
int emcue_start_thread(uintptr_t work);

/* Calls a program's function, with signals as the program has them. The addresses are numbers, which Go leaves alone. */
MQLONG emcue_call_back(uintptr_t function, uintptr_t callback_area, uintptr_t connection_area, MQHCONN hconn, void *md, void *gmo,
                       void *buffer, MQCBC context);

#endif
