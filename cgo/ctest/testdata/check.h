/* The frame of a test program. With no argument it lists its cases; with a case's name it runs that one.
 * A case passes if it exits with 0 and prints nothing. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmqc.h>

static _Thread_local MQLONG cc __attribute__((unused)), rc __attribute__((unused));

#define FAIL(format, ...) (fprintf(stderr, "%s:%d: " format "\n", __FILE__, __LINE__, __VA_ARGS__), _exit(1))
#define CHECK(condition) ((condition) ? (void)0 : FAIL("not true: %s", #condition))

/* These add the CompCode and Reason arguments to a call, and check both. */
#define GIVES(comp_code, reason, verb, ...)                                                         \
  (cc = rc = -1, verb(__VA_ARGS__, &cc, &rc),                                                       \
   cc == (comp_code) && rc == (reason) ? (void)0                                                    \
                                       : FAIL("%s gave %d, %d; want %d, %d", #verb, cc, rc, comp_code, reason))
#define OK(...) GIVES(MQCC_OK, MQRC_NONE, __VA_ARGS__)
#define FAILS(reason, ...) GIVES(MQCC_FAILED, reason, __VA_ARGS__)

/* The Go test's time limit ends a wait for something that never happens. */
#define AWAIT(condition) while (!(condition)) usleep(500)

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

/* Where the queue manager is: behind emcue run, with or without a listener, in the process, or wherever the case starts one. */
#define SOCKET "socket"
#define LISTENING "listening"
#define BOTH "socket embedded"
#define ALONE "alone"
/* For a case that a Go test of its own runs. */
#define ELSEWHERE ""

struct test_case {
  const char *name;
  void (*run)(void);
  const char *settings;
};

#define CASE(function, settings) {#function, function, settings}
#define CASES(...)                                                  \
  int main(int argc, char **argv) {                                 \
    const struct test_case cases[] = {__VA_ARGS__};                 \
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});                 \
    for (int i = 0; i < COUNT(cases); i++) {                        \
      if (argc == 1) {                                              \
        printf("%s %s\n", cases[i].name, cases[i].settings);        \
      } else if (strcmp(argv[1], cases[i].name) == 0) {             \
        cases[i].run();                                             \
        return 0;                                                   \
      }                                                             \
    }                                                               \
    return argc != 1;                                               \
  }

static inline pthread_t start_thread(void *(*run)(void *), void *argument) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, run, argument) == 0);
  return thread;
}

static inline void join(pthread_t thread) { CHECK(pthread_join(thread, NULL) == 0); }

static inline pid_t start_child(void (*run)(void)) {
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    run();
    exit(0);
  }
  return child;
}

/* Returns the exit status, or minus the signal that killed the child. */
static inline int outcome(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static inline int count_threads(void) {
  char line[256];
  int threads = 0;
  FILE *status = fopen("/proc/self/status", "r");
  CHECK(status);
  while (fgets(line, sizeof line, status)) sscanf(line, "Threads: %d", &threads);
  fclose(status);
  CHECK(threads > 0);
  return threads;
}

/* Reports whether a line of the file "log" has this text. */
static inline bool logged(const char *text) {
  char line[1024];
  bool found = false;
  FILE *log = fopen("log", "r");
  CHECK(log);
  while (!found && fgets(line, sizeof line, log)) found = strstr(line, text);
  fclose(log);
  return found;
}

/* Returns a copy of some bytes that ends where readable memory does. */
static inline void *at_end_of_memory(const void *bytes, size_t length) {
  size_t page = sysconf(_SC_PAGESIZE), readable = (length / page + 1) * page;
  char *memory = mmap(NULL, readable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(memory != MAP_FAILED && mprotect(memory + readable, page, PROT_NONE) == 0);
  return memcpy(memory + readable - length, bytes, length);
}
