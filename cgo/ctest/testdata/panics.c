/* A pointer that leads nowhere is the one way for a program to make the library panic. */
#include "calls.h"

static char *unmapped(void) { return (char *)at_end_of_memory("", 1) + 1; }

/* The connection is broken and its work backed out. Others go on, and the thread can connect again. */
static void check_broken(struct queue q, struct queue other) {
  CHECK(logged("panic: runtime error") && logged("internal/client/messages.go"));
  FAILS(MQRC_CONNECTION_BROKEN, MQCMIT, q.hconn);
  AWAIT(inquire(other, MQIA_CURRENT_Q_DEPTH) == 0);
  round_trip(other);
  FAILS(MQRC_CONNECTION_BROKEN, MQDISC, &q.hconn);
  round_trip(open_queue(MQCNO_NONE));
}

static void put_from(char *buffer) {
  CHECK(setenv("EMCUE_LOG", "log", 1) == 0);
  struct queue q = open_queue(MQCNO_NONE), other = open_queue(MQCNO_HANDLE_SHARE_BLOCK);
  put(q, MQPMO_SYNCPOINT, "never committed");
  FAILS(MQRC_UNEXPECTED_ERROR, MQPUT, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, 100, buffer);
  check_broken(q, other);
}

static void put_from_unmapped_memory(void) { put_from(unmapped()); }
static void put_from_the_first_page(void) { put_from((char *)8); }

static void get_into_unmapped_memory_is_backed_out(void) {
  CHECK(setenv("EMCUE_LOG", "log", 1) == 0);
  struct queue q = open_queue(MQCNO_NONE), other = open_queue(MQCNO_HANDLE_SHARE_BLOCK);
  MQGMO gmo = {MQGMO_DEFAULT};
  MQLONG length;
  gmo.Options = MQGMO_SYNCPOINT;
  put(q, MQPMO_NO_SYNCPOINT, "kept");
  FAILS(MQRC_UNEXPECTED_ERROR, MQGET, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &gmo, 100, unmapped(), &length);
  CHECK(get(other, MQGMO_WAIT, "kept") == MQRC_NONE);
  check_broken(q, other);
}

CASES(CASE(put_from_unmapped_memory, BOTH),
      CASE(put_from_the_first_page, BOTH),
      CASE(get_into_unmapped_memory_is_backed_out, BOTH))
