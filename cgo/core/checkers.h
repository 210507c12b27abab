/* Tells valgrind and ThreadSanitizer what they cannot see of Go. Without it they would find faults in the program's
 * own code, where no suppression can tell them from real ones. Each function does nothing in a plain run. */
#ifndef EMCUE_CHECKERS_H
#define EMCUE_CHECKERS_H

#include <stdbool.h>
#include <stddef.h>

#include <cmqc.h>

bool emcue_on_valgrind(void);

/* valgrind takes memory that was once a goroutine's stack to be dead, even after Go has used it again. */
void emcue_mark_defined(const void *memory, size_t length);

/* Orders what the thread does next after what other threads did before they called this for the connection. */
void emcue_order_with_callbacks(MQHCONN hconn);

#endif
