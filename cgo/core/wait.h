/* Every long wait of a call is made here, on the thread's own stack, where the host's handlers can run.
 * Outside a call nothing here waits, because the thread is then one of Go's few: the goroutine must wait instead.
 * Functions that return a count return minus the error number instead when they fail. */
#ifndef EMCUE_WAIT_H
#define EMCUE_WAIT_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The host's signal mask for the call on this thread, or NULL outside a call. */
extern _Thread_local const sigset_t *emcue_wait_mask;

/* Sleeps while *word is value, for at most nanoseconds unless that is negative. It may return early.
 * Outside a call it returns false. */
bool emcue_sleep(uint32_t *word, uint32_t value, int64_t nanoseconds);
void emcue_wake(uint32_t *word);

/* Outside a call these fail with EAGAIN instead of waiting. */
long emcue_receive(int fd, char *buffer, size_t room);
long emcue_send(int fd, const char *data, size_t length);

/* Sockets are listed so that a forked child can let go of them. */
typedef struct emcue_socket emcue_socket;
emcue_socket *emcue_adopt_socket(int fd); /* NULL if memory is short */
void emcue_close_socket(emcue_socket *adopted);

/* For pthread_atfork: before a fork, then in the parent, then in the child. */
void emcue_lock_sockets(void);
void emcue_unlock_sockets(void);
void emcue_close_inherited_sockets(void);

#endif
