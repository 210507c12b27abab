/* Go ends the process if it cannot map memory. So, under a limit, what it will need is taken before it starts. */
#ifndef EMCUE_MEMORY_H
#define EMCUE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

#include <cmqc.h>

enum { MIB = 1 << 20 };

/* Reports whether the process could have this much more writable memory. Plain mmap would draw on the reserve. */
static inline bool has_room_for(size_t bytes) {
  void *probe = mmap64(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

/* Reserves enough for Go to start and then to grow a little. If it fails, nothing is reserved. */
MQLONG reserve_memory(void);
/* Once Go has started, keeps only the part for growth. */
void trim_memory_reserve(void);
void release_memory_reserve(void);

#endif
