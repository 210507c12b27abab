/* For valgrind and ThreadSanitizer: one case is clean, and each of the others adds one fault of the program's own. */
#include "calls.h"

static struct queue open_for_any_user(void) {
  struct queue q = {connect_with(MQCNO_HANDLE_SHARE_BLOCK | (getenv("MQSERVER") ? MQCNO_CLIENT_BINDING : 0)), 0};
  MQOD od = queue_named(QUEUE);
  OK(MQOPEN, q.hconn, &od, MQOO_INPUT_AS_Q_DEF | MQOO_OUTPUT, &q.hobj);
  return q;
}

/* The buffer is fresh from malloc, so the library's writes must count as setting it. */
static void *put_and_get(void *shared) {
  enum { LENGTH = 100 << 10 };
  struct queue q = *(struct queue *)shared;
  for (int i = 0; i < 30; i++) {
    char *sent = calloc(LENGTH, 1), *got = malloc(LENGTH);
    MQLONG length;
    OK(MQPUT, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, LENGTH, sent);
    OK(MQGET, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT}, LENGTH, got, &length);
    CHECK(length == LENGTH && memcmp(sent, got, LENGTH) == 0);
    free(sent);
    free(got);
  }
  return NULL;
}

/* Only MQCTL orders the two threads' uses of these. */
static int wanted, consumed;
static atomic_int seen;
static void (*in_callback)(void);

static void consume(MQHCONN hconn, MQMD *md, MQGMO *gmo, char *body, MQCBC *context) {
  (void)hconn, (void)gmo;
  if (context->CallType != MQCBCT_MSG_REMOVED) return;
  CHECK(md->MsgType == MQMT_DATAGRAM && context->DataLength == 5 && memcmp(body, "hello", 5) == 0 && ++consumed <= wanted);
  if (in_callback) in_callback();
  atomic_fetch_add_explicit(&seen, 1, memory_order_relaxed);
}

static void register_consumer(struct queue q) {
  MQCBD cbd = {MQCBD_DEFAULT};
  cbd.CallbackFunction = consume;
  OK(MQCB, q.hconn, MQOP_REGISTER, &cbd, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT});
}

static void consume_one(struct queue q) {
  put(q, MQPMO_NO_SYNCPOINT, "hello");
  wanted++;
  OK(MQCTL, q.hconn, MQOP_START, &(MQCTLO){MQCTLO_DEFAULT});
  AWAIT(atomic_load_explicit(&seen, memory_order_relaxed) == wanted);
  OK(MQCTL, q.hconn, MQOP_STOP, &(MQCTLO){MQCTLO_DEFAULT});
  CHECK(consumed == wanted);
}

static void clean(void) {
  struct queue q = open_for_any_user(), other = open_for_any_user();
  pthread_t threads[] = {start_thread(put_and_get, &q), start_thread(put_and_get, &q), start_thread(put_and_get, &other)};
  for (int i = 0; i < COUNT(threads); i++) join(threads[i]);
  OK(MQDISC, &other.hconn);
  register_consumer(q);
  consume_one(q);
  consume_one(q);
  OK(MQDISC, &q.hconn);
}

static __attribute__((noinline)) void own_leak(void) { CHECK(strdup("leaked")); }

static __attribute__((noinline)) void own_overrun(void) {
  volatile char *volatile block = malloc(4);
  block[4] = 1;
  free((char *)block);
}

static __attribute__((noinline)) void own_unset_value(void) {
  volatile int *volatile value = malloc(sizeof *value);
  if (*value == 42) usleep(1);
  free((int *)value);
}

static void memory_faults(void) {
  struct queue q = open_for_any_user();
  register_consumer(q);
  in_callback = own_overrun;
  consume_one(q);
  own_leak();
  own_unset_value();
}

static int unguarded;

static __attribute__((noinline)) void own_race(void) { unguarded++; }

/* The program goes on while its callbacks run. */
static void race(void) {
  struct queue q = open_for_any_user();
  register_consumer(q);
  in_callback = own_race;
  wanted++;
  OK(MQCTL, q.hconn, MQOP_START, &(MQCTLO){MQCTLO_DEFAULT});
  put(open_for_any_user(), MQPMO_NO_SYNCPOINT, "hello");
  AWAIT(atomic_load_explicit(&seen, memory_order_relaxed));
  own_race();
  OK(MQDISC, &q.hconn);
}

CASES(CASE(clean, ELSEWHERE), CASE(memory_faults, ELSEWHERE), CASE(race, ELSEWHERE))
