#ifndef EMCUE_LOG_H
#define EMCUE_LOG_H

#include <cmqc.h>

/* Returns reason, and explains it where EMCUE_LOG says. It is for calls that fail before Go, with its own log, is running. */
__attribute__((visibility("hidden"), format(printf, 2, 3))) MQLONG refuse_to_start(MQLONG reason, const char *format, ...);

#endif
