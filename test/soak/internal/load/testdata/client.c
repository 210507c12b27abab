/* One connection's worth of random work on persistent messages, until its input closes or its connection breaks.
 *
 *   client work|drain NUMBER SEED
 *
 * It writes a line before each call and a line after it. Each is one write to a pipe, which a kill cannot take back.
 *
 *   TIME VERB TARGET SYNCPOINT MESSAGE
 *   TIME ok|empty MESSAGE
 */
#include <cmqc.h>
#include <inttypes.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Objects in load.go defines these. The topic's subscribers are the last two queues. */
enum { IN, OUT, FIRST_SUBSCRIBER, SECOND_SUBSCRIBER, QUEUES, TOPIC = QUEUES, TARGETS };
static char *const names[TARGETS] = {"IN", "OUT", "FIRST.SUBSCRIBER", "SECOND.SUBSCRIBER", "news"};

enum { EXIT_BROKEN = 3, LONGEST = 600000, WAIT_MILLISECONDS = 2 };

static MQHCONN connection;
static MQHOBJ handles[TARGETS];
static MQLONG code, reason;
static uint64_t last_message;
static unsigned char body[LONGEST], expected[LONGEST];

static int64_t now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * INT64_C(1000000000) + t.tv_nsec;
}

static void require_success(const char *verb) {
  if (reason == MQRC_NONE) return;
  fprintf(stderr, "%s gave reason %d\n", verb, (int)reason);
  exit(reason == MQRC_CONNECTION_BROKEN ? EXIT_BROKEN : EXIT_FAILURE);
}

static void record_call(const char *verb, const char *target, bool syncpoint, uint64_t message) {
  printf("%" PRId64 " %s %s %d %" PRIu64 "\n", now(), verb, target, syncpoint, message);
}

static void record_result(const char *verb, uint64_t message) {
  bool empty = reason == MQRC_NO_MSG_AVAILABLE;
  if (!empty) require_success(verb);
  printf("%" PRId64 " %s %" PRIu64 "\n", now(), empty ? "empty" : "ok", message);
}

/* A body follows from its number, so any client can check it. A few are long enough to be stored in chunks. */
static MQLONG fill(unsigned char *to, uint64_t message) {
  uint64_t bits = message * UINT64_C(0x9E3779B97F4A7C15);
  MQLONG length = sizeof message + (bits >> 40) % ((bits >> 20) % 100 == 0 ? LONGEST - sizeof message : 3000);
  for (MQLONG i = 0; i < length; i++) to[i] = (bits = bits * UINT64_C(6364136223846793005) + 1) >> 56;
  memcpy(to, &message, sizeof message);
  return length;
}

static void put(int target, bool syncpoint) {
  MQMD md = {MQMD_DEFAULT};
  MQPMO pmo = {MQPMO_DEFAULT};
  md.Persistence = MQPER_PERSISTENT;
  pmo.Options = syncpoint ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT;
  MQLONG length = fill(body, ++last_message);
  record_call("put", names[target], syncpoint, last_message);
  MQPUT(connection, handles[target], &md, &pmo, length, body, &code, &reason);
  record_result("MQPUT", last_message);
}

static bool get(int queue, bool syncpoint, bool wait) {
  MQMD md = {MQMD_DEFAULT};
  MQGMO gmo = {MQGMO_DEFAULT};
  gmo.Options = (syncpoint ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT) | MQGMO_NO_PROPERTIES | (wait ? MQGMO_WAIT : 0);
  gmo.WaitInterval = WAIT_MILLISECONDS;
  MQLONG length = 0;
  uint64_t message = 0;
  record_call("get", names[queue], syncpoint, 0);
  MQGET(connection, handles[queue], &md, &gmo, sizeof body, body, &length, &code, &reason);
  if (reason == MQRC_NONE) memcpy(&message, body, sizeof message);
  record_result("MQGET", message);
  if (reason != MQRC_NONE) return false;
  if (length != fill(expected, message) || memcmp(body, expected, length) != 0) {
    fprintf(stderr, "the body of message %" PRIu64 " has changed\n", message);
    exit(EXIT_FAILURE);
  }
  return true;
}

static void settle(bool commit) {
  record_call(commit ? "commit" : "backout", "-", false, 0);
  (commit ? MQCMIT : MQBACK)(connection, &code, &reason);
  record_result(commit ? "MQCMIT" : "MQBACK", 0);
}

static bool one_in(int n) { return random() % n == 0; }

static void act(bool syncpoint) {
  switch (random() % 8) {
  case 0:
  case 1: put(IN, syncpoint); break;
  case 2: put(TOPIC, syncpoint); break;
  case 3:
    if (syncpoint && get(IN, true, one_in(4))) put(OUT, true);
    break;
  default: get(random() % QUEUES, syncpoint, one_in(4));
  }
}

static void work(void) {
  struct pollfd input = {.fd = 0, .events = POLLIN};
  while (poll(&input, 1, 0) == 0) {
    if (one_in(2)) {
      act(false);
      continue;
    }
    do act(!one_in(10));
    while (!one_in(3));
    settle(!one_in(5));
  }
}

static void drain(void) {
  for (int queue = 0; queue < QUEUES; queue++) {
    while (get(queue, true, false)) continue;
    settle(true);
  }
}

static void open_targets(void) {
  for (int i = 0; i < TARGETS; i++) {
    MQOD od = {MQOD_DEFAULT};
    if (i == TOPIC) {
      od.Version = MQOD_VERSION_4;
      od.ObjectType = MQOT_TOPIC;
      od.ObjectString.VSPtr = names[i];
      od.ObjectString.VSLength = strlen(names[i]);
    } else {
      memcpy(od.ObjectName, names[i], strlen(names[i]));
    }
    MQOPEN(connection, &od, MQOO_OUTPUT | (i == TOPIC ? 0 : MQOO_INPUT_SHARED), &handles[i], &code, &reason);
    require_success("MQOPEN");
  }
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: client work|drain NUMBER SEED\n", stderr);
    return EXIT_FAILURE;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  last_message = strtoull(argv[2], NULL, 10) * 1000000000;
  srandom(strtoul(argv[3], NULL, 10));
  MQCHAR48 default_queue_manager = "";
  MQCONN(default_queue_manager, &connection, &code, &reason);
  require_success("MQCONN");
  open_targets();
  (strcmp(argv[1], "drain") == 0 ? drain : work)();
  MQDISC(&connection, &code, &reason);
  require_success("MQDISC");
  return EXIT_SUCCESS;
}
