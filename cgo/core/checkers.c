#include "checkers.h"

#include <stdint.h>

enum { RUNNING_ON_VALGRIND = 0x1001, MAKE_MEM_DEFINED = ('M' << 24 | 'C' << 16) + 2 };

/* valgrind's client request: rotations that add up to nothing. Its header would make valgrind a need of the build. */
static uintptr_t ask_valgrind(uintptr_t request, const void *memory, size_t length) {
  volatile uintptr_t words[6] = {request, (uintptr_t)memory, length};
#if defined(__x86_64__)
  uintptr_t answer = 0;
  __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
                   : "+d"(answer) : "a"(words) : "cc", "memory");
#elif defined(__aarch64__)
  register uintptr_t answer __asm__("x3") = 0;
  register volatile uintptr_t *arguments __asm__("x4") = words;
  __asm__ volatile("ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61; orr x10, x10, x10"
                   : "+r"(answer) : "r"(arguments) : "cc", "memory");
#else
  uintptr_t answer = 0;
  (void)words;
#endif
  return answer;
}

bool emcue_on_valgrind(void) { return ask_valgrind(RUNNING_ON_VALGRIND, NULL, 0) != 0; }

void emcue_mark_defined(const void *memory, size_t length) {
  if (memory) ask_valgrind(MAKE_MEM_DEFINED, memory, length);
}

/* Only a program built with -fsanitize=thread has these. */
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

void emcue_order_with_callbacks(MQHCONN hconn) {
  static long clocks[256];
  if (!__tsan_acquire) return;
  void *clock = &clocks[(unsigned)hconn % (sizeof clocks / sizeof *clocks)];
  __tsan_acquire(clock);
  __tsan_release(clock);
}
