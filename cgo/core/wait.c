#define _GNU_SOURCE
#include "wait.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

_Thread_local const sigset_t *emcue_wait_mask;

bool emcue_sleep(uint32_t *word, uint32_t value, int64_t nanoseconds) {
  if (!emcue_wait_mask) return false;
  const struct timespec limit = {nanoseconds / 1000000000, nanoseconds % 1000000000};
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, emcue_wait_mask, &blocked);
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nanoseconds < 0 ? NULL : &limit, NULL, 0);
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);
  return true;
}

void emcue_wake(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0); }

/* Returns 0 once fd is ready. A signal that the host handles does not end the call. */
static int await(int fd, short events) {
  struct pollfd watched = {.fd = fd, .events = events};
  while (ppoll(&watched, 1, NULL, emcue_wait_mask) < 0)
    if (errno != EINTR) return -1;
  return 0;
}

long emcue_receive(int fd, char *buffer, size_t room) {
  while (!emcue_wait_mask || await(fd, POLLIN) == 0) {
    long count = recv(fd, buffer, room, MSG_DONTWAIT);
    if (count >= 0) return count;
    if (errno != EAGAIN || !emcue_wait_mask) break;
  }
  return -errno;
}

long emcue_send(int fd, const char *data, size_t length) {
  do {
    long count = send(fd, data, length, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) return count;
  } while (errno == EAGAIN && emcue_wait_mask && await(fd, POLLOUT) == 0);
  return -errno;
}

struct emcue_socket {
  int fd;
  LIST_ENTRY(emcue_socket) links;
};

static LIST_HEAD(, emcue_socket) sockets = LIST_HEAD_INITIALIZER(sockets);
static pthread_mutex_t sockets_lock = PTHREAD_MUTEX_INITIALIZER;

void emcue_lock_sockets(void) { pthread_mutex_lock(&sockets_lock); }
void emcue_unlock_sockets(void) { pthread_mutex_unlock(&sockets_lock); }

emcue_socket *emcue_adopt_socket(int fd) {
  emcue_socket *adopted = malloc(sizeof *adopted);
  if (!adopted) return NULL;
  adopted->fd = fd;
  emcue_lock_sockets();
  LIST_INSERT_HEAD(&sockets, adopted, links);
  emcue_unlock_sockets();
  return adopted;
}

void emcue_close_socket(emcue_socket *adopted) {
  emcue_lock_sockets();
  LIST_REMOVE(adopted, links);
  close(adopted->fd);
  emcue_unlock_sockets();
  free(adopted);
}

void emcue_close_inherited_sockets(void) {
  emcue_socket *each;
  LIST_FOREACH(each, &sockets, links) close(each->fd);
  LIST_INIT(&sockets); /* a grandchild must not close whatever has these numbers by then */
  emcue_unlock_sockets();
}
