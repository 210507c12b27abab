/* Starts Go's runtime so that it leaves the host's signals alone and ignores the host's Go settings.
 * The Makefile exposes the two pieces of the runtime that this needs, and the link fails without them. */
#define _GNU_SOURCE
#include "runtime.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "log.h"
#include "memory.h"
#include "threads.h"

typedef void (*constructor)(int argc, char **argv, char **envp);
extern const constructor __start_go_constructors[], __stop_go_constructors[];

/* Go's rule for each signal, by number. With no flags, Go neither handles, alters nor unblocks it. */
extern struct {
  int32_t flags;
  const char *name;
  intptr_t name_length;
} go_signals[] __asm__("runtime.sigtable");

enum { LAST_SIGNAL = 64, FIRST_LIBC_SIGNAL = 32 };

static bool signal_table_is_recognised(void) {
  static const char name[] = "SIGHUP: terminal line hangup";
  return go_signals[SIGHUP].name_length == sizeof name - 1 && memcmp(go_signals[SIGHUP].name, name, sizeof name - 1) == 0;
}

static bool go_keeps(int number) {
  if (number >= FIRST_LIBC_SIGNAL && number < SIGRTMIN) return true; /* setuid needs these on every thread */
  if (number != SIGSEGV && number != SIGBUS && number != SIGFPE) return false;
  /* Go turns its own faults into panics and forwards the host's, but it cannot honour these two flags. */
  struct sigaction host;
  return sigaction(number, NULL, &host) == 0 && !(host.sa_flags & (SA_RESETHAND | SA_NODEFER));
}

/* Left alone, Go would take over SIGURG and SIGPIPE, move every handler to its own small signal stack,
 * and unblock SIGCHLD, SIGPROF and SIGRTMIN on its threads, where sigwait would never see them. */
static void leave_signals_to_host(void) {
  for (int number = 1; number <= LAST_SIGNAL; number++)
    if (!go_keeps(number)) go_signals[number].flags = 0;
}

/* Processors are added for the host's threads as they call. More than these would only keep Go's few threads collecting. */
static char *first_processors(void) {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) < 4 ? "GOMAXPROCS=2" : "GOMAXPROCS=4";
}

/* Lays out argv, the environment and the auxiliary vector end to end, as the kernel does and Go expects.
 * Go keeps pointers into the block. */
static char **startup_block(void) {
  static const unsigned long auxiliary[] = {AT_PAGESZ, AT_HWCAP, AT_HWCAP2, AT_SECURE, AT_RANDOM, AT_SYSINFO_EHDR};
  enum { AUXILIARY = sizeof auxiliary / sizeof *auxiliary, MOST_OTHER_WORDS = 8 };
  static char *block[MOST_OTHER_WORDS + 2 * AUXILIARY];
  char **next = block;
  *next++ = program_invocation_name;
  *next++ = NULL;
  /* Preemption by signal needs SIGURG, and following a container's limit keeps its files open. */
  *next++ = "GODEBUG=asyncpreemptoff=1,containermaxprocs=0";
  *next++ = first_processors();
  /* Of the host's environment Go sees only the time zone. */
  const char *zone = getenv("TZ");
  if (zone && asprintf(next, "TZ=%s", zone) >= 0) next++;
  *next++ = NULL;
  for (int i = 0; i < AUXILIARY; i++) {
    unsigned long value = getauxval(auxiliary[i]);
    if (!value) continue;
    *next++ = (char *)auxiliary[i];
    *next++ = (char *)value;
  }
  return block;
}

/* Go's destructor for a thread that has called it enters the runtime through this, unless it is null. */
extern void (*x_crosscall2_ptr)(void (*)(void *), void *, int, size_t);

void abandon_go_runtime(void) { x_crosscall2_ptr = NULL; }

/* Go's constructor only starts the thread that sets up the runtime. */
extern uintptr_t _cgo_wait_runtime_init_done(void);

MQLONG start_go_runtime(void) {
  if (!signal_table_is_recognised())
    return refuse_to_start(MQRC_UNEXPECTED_ERROR, "it was built with a Go release whose internals have changed; build it with one that make accepts");
  MQLONG reason = reserve_memory();
  if (reason == MQRC_NONE) reason = reserve_threads();
  if (reason != MQRC_NONE) {
    release_memory_reserve();
    return reason;
  }
  char **block = startup_block();
  leave_signals_to_host();
  for (const constructor *run = __start_go_constructors; run < __stop_go_constructors; run++) (*run)(1, block, block + 2);
  _cgo_wait_runtime_init_done();
  trim_memory_reserve();
  return MQRC_NONE;
}
