/* What the C drivers share: settings, bodies, threads and timing. A driver is run as: driver MODE name=value... */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_THREADS = 64, MAX_BODY = 1 << 20 };

/* A body begins with this, so that no two are alike and a responder knows who asked. */
struct stamp {
	uint64_t requester, sequence;
};

struct mode {
	const char *name;
	void (*run)(void);
};

/* Each driver defines its modes. The last has no name. */
extern const struct mode modes[];
extern size_t body_size;

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *allocate(size_t size);
const char *text_setting(const char *name);
long setting(const char *name); /* 0 if it is not given */
int64_t now_ns(void);
uint64_t next_random(uint64_t *state);

void make_body(char *body, struct stamp stamp);
void check_body(const char *sent, const char *got, size_t length);

/* Calls step on each thread until the time is up, and prints calls a second, then the mean and p99 of the nanoseconds that step returns. */
void measure(void *(*open)(int thread), int64_t (*step)(void *client));
/* Calls step on each thread until standard input closes. */
void serve(void *(*open)(int thread), void (*step)(void *client));
/* Says that the driver is ready, and returns when standard input closes. */
void hold(void);

#endif
