/* A host that is short of something gets a reason code, and can connect once it has room. */
#include "calls.h"

#include <fcntl.h>

enum { MIB = 1 << 20, LIBRARY_THREADS = 8 };

static void set_limit(int resource, rlim_t value) {
  struct rlimit limit;
  CHECK(getrlimit(resource, &limit) == 0);
  limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
  CHECK(setrlimit(resource, &limit) == 0);
}

static void log_to_file(void) { CHECK(setenv("EMCUE_LOG", "log", 1) == 0); }

/* Raises a limit by steps, so that each part of the start meets it in turn. Under the least that is enough, calls must work. */
static void raise_until_connected(int resource, rlim_t from, rlim_t step, MQLONG refusal) {
  MQHCONN hconn;
  set_limit(resource, from);
  FAILS(refusal, MQCONN, "QM1", &hconn);
  for (rlim_t limit = from; rc == refusal; limit += step) {
    CHECK(hconn == MQHC_UNUSABLE_HCONN);
    set_limit(resource, limit);
    MQCONN("QM1", &hconn, &cc, &rc);
  }
  if (rc != MQRC_NONE) FAIL("MQCONN gave %d", rc);
  struct queue q = open_named(hconn, QUEUE);
  for (int i = 0; i < 1000; i++) round_trip(q);
}

static void too_little_address_space(void) {
  log_to_file();
  raise_until_connected(RLIMIT_AS, 16 * MIB, 4 * MIB, MQRC_STORAGE_NOT_AVAILABLE);
  CHECK(logged("with 2071") && logged("MiB more address space") && logged("raise ulimit -v"));
}

static void too_little_data(void) {
  log_to_file();
  raise_until_connected(RLIMIT_DATA, 4 * MIB, MIB, MQRC_STORAGE_NOT_AVAILABLE);
  CHECK(logged("with 2071") && logged("MiB more data") && logged("raise ulimit -d"));
}

static void too_few_descriptors(void) {
  CHECK(close_range(3, ~0U, 0) == 0);
  CHECK(setenv("EMCUE_LOG", "stderr", 1) == 0);
  int log = open("log", O_WRONLY | O_CREAT, 0600), terminal = dup(STDERR_FILENO);
  CHECK(dup2(log, STDERR_FILENO) >= 0);
  set_limit(RLIMIT_NOFILE, terminal + 1);
  MQHCONN hconn;
  MQCONN("QM1", &hconn, &cc, &rc);
  CHECK(dup2(terminal, STDERR_FILENO) >= 0 && unsetenv("EMCUE_LOG") == 0 && rc == MQRC_RESOURCE_PROBLEM);
  raise_until_connected(RLIMIT_NOFILE, terminal + 1, 1, MQRC_RESOURCE_PROBLEM);
  set_limit(RLIMIT_NOFILE, RLIM_INFINITY);
  CHECK(logged("with 2102") && logged("raise ulimit -n"));
}

static void connect_without_a_limit(void) {
  set_limit(RLIMIT_AS, RLIM_INFINITY);
  round_trip(open_queue(MQCNO_NONE));
}

static void child_can_connect_after_a_refusal(void) {
  MQHCONN hconn;
  set_limit(RLIMIT_AS, 500 * MIB);
  FAILS(MQRC_STORAGE_NOT_AVAILABLE, MQCONN, "QM1", &hconn);
  CHECK(count_threads() == 1 && outcome(start_child(connect_without_a_limit)) == 0);
}

static void host_takes_all_the_rest(void) {
  set_limit(RLIMIT_AS, 2048L * MIB);
  struct queue q = open_queue(MQCNO_NONE);
  for (size_t size = 1024 * MIB; size >= 4096; size /= 2)
    while (mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
    }
  static char body[MIB];
  MQLONG length;
  for (int i = 0; i < 50; i++) {
    OK(MQPUT, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, sizeof body, body);
    OK(MQGET, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT}, sizeof body, body, &length);
  }
}

enum { CROWD = 100 };
static pthread_barrier_t together;

/* The bodies are long enough to make Go collect, which is when it wants threads. */
static void *put_and_get(void *unused) {
  char body[32 << 10] = {0};
  MQLONG length;
  pthread_barrier_wait(&together);
  struct queue q = open_queue(MQCNO_NONE);
  pthread_barrier_wait(&together);
  for (int i = 0; i < 30; i++) {
    OK(MQPUT, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, sizeof body, body);
    OK(MQGET, q.hconn, q.hobj, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT}, sizeof body, body, &length);
  }
  pthread_barrier_wait(&together);
  pthread_barrier_wait(&together);
  OK(MQDISC, &q.hconn);
  return unused;
}

static void a_hundred_threads_add_eight(void) {
  pthread_t crowd[CROWD];
  pthread_barrier_init(&together, NULL, CROWD + 1);
  for (int i = 0; i < CROWD; i++) crowd[i] = start_thread(put_and_get, NULL);
  for (int i = 0; i < 3; i++) pthread_barrier_wait(&together);
  int added = count_threads() - CROWD - 1;
  if (added > LIBRARY_THREADS) FAIL("the library added %d threads", added);
  pthread_barrier_wait(&together);
  for (int i = 0; i < CROWD; i++) join(crowd[i]);
}

/* The rest need a user whom ulimit -u binds. */

static void too_few_threads(void) {
  log_to_file();
  raise_until_connected(RLIMIT_NPROC, 1, 1, MQRC_RESOURCE_PROBLEM);
  CHECK(logged("with 2102") && logged("raise ulimit -u"));
}

static void a_hundred_threads_under_a_limit_of_120(void) {
  set_limit(RLIMIT_NPROC, 120);
  a_hundred_threads_add_eight();
}

static void no_thread_is_needed_after_the_start(void) {
  pthread_t crowd[CROWD];
  connect_with(MQCNO_NONE);
  pthread_barrier_init(&together, NULL, CROWD + 1);
  for (int i = 0; i < CROWD; i++) crowd[i] = start_thread(put_and_get, NULL);
  set_limit(RLIMIT_NPROC, 1);
  for (int i = 0; i < 4; i++) pthread_barrier_wait(&together);
  for (int i = 0; i < CROWD; i++) join(crowd[i]);
}

CASES(CASE(too_little_address_space, BOTH),
      CASE(too_little_data, BOTH),
      CASE(too_few_descriptors, BOTH),
      CASE(child_can_connect_after_a_refusal, SOCKET),
      CASE(host_takes_all_the_rest, BOTH),
      CASE(a_hundred_threads_add_eight, BOTH),
      CASE(too_few_threads, ELSEWHERE),
      CASE(a_hundred_threads_under_a_limit_of_120, ELSEWHERE),
      CASE(no_thread_is_needed_after_the_start, ELSEWHERE))
