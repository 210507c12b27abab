/* A daemon closes every descriptor, and its next files get their numbers. */
#include "calls.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

enum { FIRST = 3, REUSED = 32 };

static void connect_wait_and_disconnect(void) {
  MQLONG client = getenv("MQSERVER") ? MQCNO_CLIENT_BINDING : 0, length;
  struct queue q = {connect_with(client), 0};
  MQOD od = queue_named(QUEUE);
  OK(MQOPEN, q.hconn, &od, MQOO_INPUT_AS_Q_DEF | MQOO_OUTPUT, &q.hobj);
  MQGMO gmo = {MQGMO_DEFAULT};
  gmo.Options = MQGMO_WAIT;
  gmo.WaitInterval = 20; /* long enough for Go's poller to go to sleep, and be woken */
  FAILS(MQRC_NO_MSG_AVAILABLE, MQGET, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &gmo, 0, NULL, &length);
  round_trip(q);
  OK(MQDISC, &q.hconn);
}

static void none_is_left_after_mqdisc(void) {
  CHECK(close_range(FIRST, ~0U, 0) == 0);
  connect_wait_and_disconnect();
  for (int fd = FIRST; fd < FIRST + REUSED; fd++)
    if (fcntl(fd, F_GETFD) >= 0) FAIL("descriptor %d is open", fd);
}

static void closed_after_mqdisc(void) {
  for (int i = 0; i < 5; i++) {
    connect_wait_and_disconnect();
    CHECK(close_range(FIRST, ~0U, 0) == 0);
  }
}

/* Each end of each pair holds one byte. A read, a write or a close by the library would change that. */
static void reused_after_mqdisc(void) {
  connect_wait_and_disconnect();
  CHECK(close_range(FIRST, ~0U, 0) == 0);
  for (int i = 0, pair[2]; i < REUSED; i += 2) {
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && pair[0] == FIRST + i);
    CHECK(write(pair[0], "x", 1) == 1 && write(pair[1], "x", 1) == 1);
  }
  for (int i = 0; i < 5; i++) connect_wait_and_disconnect();
  for (int fd = FIRST, unread; fd < FIRST + REUSED; fd++)
    if (ioctl(fd, FIONREAD, &unread) != 0 || unread != 1) FAIL("descriptor %d was touched", fd);
}

CASES(CASE(none_is_left_after_mqdisc, BOTH " " LISTENING),
      CASE(closed_after_mqdisc, BOTH " " LISTENING),
      CASE(reused_after_mqdisc, BOTH " " LISTENING))
