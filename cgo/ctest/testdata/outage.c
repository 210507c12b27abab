/* Many connections wait at once for a queue manager that does not answer, each on a goroutine of the library's. */
#include "calls.h"

#include <arpa/inet.h>

enum { CONNECTIONS = 20, LIBRARY_THREADS = 8, MOST_DESCRIPTORS = 256 };

/* Puts a port before MQSERVER's own. It refuses connections until it listens, and then it says nothing. */
static int put_silent_port_first(void) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  int silent = socket(AF_INET, SOCK_STREAM, 0);
  CHECK(bind(silent, (struct sockaddr *)&address, sizeof address) == 0);
  CHECK(getsockname(silent, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
  char *server = getenv("MQSERVER"), *addresses = strrchr(server, '/') + 1, *both;
  CHECK(asprintf(&both, "%.*s127.0.0.1(%d),%s", (int)(addresses - server), server, ntohs(address.sin_port), addresses) > 0);
  CHECK(setenv("MQSERVER", both, 1) == 0);
  return silent;
}

/* All are found first, or the socket of a reconnection that has already begun could be cut too. */
static void cut_tcp_connections(void) {
  struct sockaddr_storage peer;
  int found[MOST_DESCRIPTORS], count = 0;
  for (int fd = 3; fd < MOST_DESCRIPTORS; fd++)
    if (getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) == 0 && peer.ss_family == AF_INET) found[count++] = fd;
  for (int i = 0; i < count; i++) shutdown(found[i], SHUT_RDWR);
}

static atomic_int consumed;

static void consume(MQHCONN hconn, MQMD *md, MQGMO *gmo, char *body, MQCBC *context) {
  (void)hconn, (void)md, (void)gmo, (void)body;
  consumed += context->CallType == MQCBCT_MSG_REMOVED;
}

static void start_consumer(void) {
  MQHCONN hconn = connect_with(MQCNO_CLIENT_BINDING | MQCNO_RECONNECT | MQCNO_HANDLE_SHARE_BLOCK);
  MQOD od = queue_named("DEV.QUEUE.2");
  MQCBD cbd = {MQCBD_DEFAULT};
  MQHOBJ hobj;
  cbd.CallbackFunction = consume;
  OK(MQOPEN, hconn, &od, MQOO_INPUT_SHARED, &hobj);
  OK(MQCB, hconn, MQOP_REGISTER, &cbd, hobj, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT});
  OK(MQCTL, hconn, MQOP_START, &(MQCTLO){MQCTLO_DEFAULT});
}

/* Each new connection makes its buffers afresh, so Go has to collect. */
static void make_garbage(void) {
  static char body[1 << 20];
  for (MQLONG i = 0, length; i < 20; i++) {
    struct queue q = open_queue(MQCNO_LOCAL_BINDING);
    OK(MQPUT, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, sizeof body, body);
    OK(MQGET, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT}, sizeof body, body, &length);
    OK(MQDISC, &q.hconn);
  }
}

static void reconnections_take_no_threads_and_hold_up_nobody(void) {
  int silent = put_silent_port_first(), attempts[CONNECTIONS];
  for (int i = 0; i < CONNECTIONS; i++) start_consumer();
  CHECK(listen(silent, CONNECTIONS) == 0);
  cut_tcp_connections();
  for (int i = 0; i < CONNECTIONS; i++) CHECK((attempts[i] = accept(silent, NULL, NULL)) >= 0 && read(attempts[i], &(char){0}, 1) == 1);

  make_garbage();
  int added = count_threads() - 1 - CONNECTIONS; /* each connection has a thread for its callbacks */
  if (added > LIBRARY_THREADS) FAIL("the library added %d threads", added);

  close(silent);
  for (int i = 0; i < CONNECTIONS; i++) close(attempts[i]);
  put(open_named(connect_with(MQCNO_LOCAL_BINDING), "DEV.QUEUE.2"), MQPMO_NO_SYNCPOINT, "back again");
  AWAIT(consumed == 1);
}

CASES(CASE(reconnections_take_no_threads_and_hold_up_nobody, LISTENING))
