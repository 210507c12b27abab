#define _GNU_SOURCE
#include "threads.h"

#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "log.h"
#include "memory.h"

/* _overlay/threads.go keeps Go within GO_THREADS. Goroutines have stacks of their own, so these serve only calls into libc. */
enum { GO_THREADS = 8, STACK_SIZE = 1 * MIB };

static struct reserved {
  pthread_t thread;
  sem_t assigned;
  void *(*run)(void *); /* NULL dismisses the thread */
  void *argument;
} reserved[GO_THREADS];
static atomic_int taken;

__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

static void *await_work(void *argument) {
  struct reserved *self = argument;
  while (sem_wait(&self->assigned) != 0) {
  }
  return self->run ? self->run(self->argument) : NULL;
}

/* libc takes the program's thread-local variables out of each stack. */
static int add_thread_locals(struct dl_phdr_info *object, size_t size, void *total) {
  (void)size;
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_TLS) *(size_t *)total += object->dlpi_phdr[i].p_memsz;
  return 0;
}

MQLONG reserve_threads(void) {
  size_t stack_size = STACK_SIZE;
  dl_iterate_phdr(add_thread_locals, &stack_size);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  int count = 0, error = 0;
  for (; count < GO_THREADS; count++) {
    sem_init(&reserved[count].assigned, 0, 0);
    if ((error = __real_pthread_create(&reserved[count].thread, &attributes, await_work, &reserved[count]))) break;
  }
  pthread_attr_destroy(&attributes);
  if (!error) return MQRC_NONE;

  bool short_of_memory = !has_room_for(2 * stack_size); /* libc has one error for both causes */
  for (int i = 0; i < count; i++) {
    sem_post(&reserved[i].assigned);
    pthread_join(reserved[i].thread, NULL);
  }
  if (short_of_memory) return refuse_to_start(MQRC_STORAGE_NOT_AVAILABLE, "there is no memory for its threads' stacks; raise ulimit -v or -d");
  return refuse_to_start(MQRC_RESOURCE_PROBLEM, "it needs %d threads, and could start only %d; end some threads, or raise ulimit -u or pids.max",
                         GO_THREADS, count);
}

/* The Makefile sends Go's calls of pthread_create here. */
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
  int next = taken++;
  if (next >= GO_THREADS) return __real_pthread_create(thread, attributes, run, argument);
  reserved[next].run = run;
  reserved[next].argument = argument;
  *thread = reserved[next].thread;
  pthread_detach(*thread);
  sem_post(&reserved[next].assigned);
  return 0;
}
