/* A reserve is a mapping that is never touched. It is given back, piece by piece, when one of Go's mappings is refused.
 * So the host's other threads cannot take what the check has found. */
#define _GNU_SOURCE
#include "memory.h"

#include <errno.h>
#include <pthread.h>
#include <sys/resource.h>

#include "log.h"

struct reserve {
  int limit, protection;
  const char *what, *option;
  size_t to_start, to_grow;
  char *memory;
  size_t size;
};

/* Go starts with 1,097 MiB for its page tables, 64 for its heap and about 40 that are writable. Its heap grows by 64. */
static struct reserve address_space = {RLIMIT_AS, PROT_NONE, "address space", "-v", 1216 * MIB, 96 * MIB, NULL, 0};
static struct reserve data = {RLIMIT_DATA, PROT_READ | PROT_WRITE, "data", "-d", 48 * MIB, 24 * MIB, NULL, 0};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__typeof__(mmap) __real_mmap, __wrap_mmap;

static MQLONG take(struct reserve *reserve) {
  struct rlimit limit;
  if (getrlimit(reserve->limit, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return MQRC_NONE;
  size_t size = reserve->to_start + reserve->to_grow;
  void *memory = __real_mmap(NULL, size, reserve->protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return refuse_to_start(MQRC_STORAGE_NOT_AVAILABLE, "it needs %zu MiB more %s, and the process is limited to %llu MiB in all; raise ulimit %s",
                           size / MIB, reserve->what, (unsigned long long)limit.rlim_cur / MIB, reserve->option);
  reserve->memory = memory;
  reserve->size = size;
  return MQRC_NONE;
}

static void shrink_to(struct reserve *reserve, size_t size) {
  if (size >= reserve->size) return;
  munmap(reserve->memory + size, reserve->size - size);
  reserve->size = size;
}

/* Returns false if there was nothing to give. */
static bool give_back(struct reserve *reserve, size_t bytes) {
  size_t before = reserve->size, piece = (bytes + MIB - 1) / MIB * MIB;
  shrink_to(reserve, before > piece ? before - piece : 0);
  return reserve->size < before;
}

MQLONG reserve_memory(void) {
  MQLONG reason = take(&data);
  if (reason == MQRC_NONE) reason = take(&address_space);
  if (reason != MQRC_NONE) release_memory_reserve();
  return reason;
}

void trim_memory_reserve(void) {
  pthread_mutex_lock(&lock);
  shrink_to(&address_space, address_space.to_grow);
  shrink_to(&data, data.to_grow);
  pthread_mutex_unlock(&lock);
}

void release_memory_reserve(void) {
  shrink_to(&address_space, 0);
  shrink_to(&data, 0);
}

/* The Makefile sends Go's calls of mmap here. */
void *__wrap_mmap(void *address, size_t length, int protection, int flags, int fd, off_t offset) {
  void *memory = __real_mmap(address, length, protection, flags, fd, offset);
  if (memory != MAP_FAILED || errno != ENOMEM) return memory;
  pthread_mutex_lock(&lock);
  for (bool gave = true; memory == MAP_FAILED && gave;) {
    gave = give_back(&address_space, length);
    if (protection & PROT_WRITE) gave |= give_back(&data, length);
    memory = __real_mmap(address, length, protection, flags, fd, offset);
  }
  pthread_mutex_unlock(&lock);
  return memory;
}
