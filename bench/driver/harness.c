#define _GNU_SOURCE
#include "harness.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

size_t body_size;
static char **settings;

/* Bodies are cut in turn from more noise than a compressor's window holds. */
enum { NOISE_SIZE = 4 * MAX_BODY };
static uint64_t noise[(NOISE_SIZE + MAX_BODY) / sizeof(uint64_t)];

void die(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_exit(1);
}

void *allocate(size_t size) {
	void *memory = calloc(1, size);
	if (!memory) die("out of memory");
	return memory;
}

const char *text_setting(const char *name) {
	size_t length = strlen(name);
	for (char **each = settings; *each; each++)
		if (strncmp(*each, name, length) == 0 && (*each)[length] == '=') return *each + length + 1;
	return "";
}

long setting(const char *name) { return atol(text_setting(name)); }

int64_t now_ns(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

uint64_t next_random(uint64_t *state) {
	*state ^= *state << 13;
	*state ^= *state >> 7;
	return *state ^= *state << 17;
}

void make_body(char *body, struct stamp stamp) {
	size_t offset = (stamp.requester * (NOISE_SIZE / MAX_THREADS) + stamp.sequence * body_size) % NOISE_SIZE;
	memcpy(body, (char *)noise + offset, body_size);
	memcpy(body, &stamp, sizeof stamp);
}

void check_body(const char *sent, const char *got, size_t length) {
	if (length != body_size || memcmp(sent, got, length) != 0) die("a message of %zu bytes is not the one that was sent", length);
}

static struct worker {
	pthread_t thread;
	int index;
	int64_t *times, elapsed;
	size_t count, capacity;
} workers[MAX_THREADS];

static pthread_barrier_t all_ready;
static void *(*open_client)(int);
static int64_t (*timed_step)(void *);
static void (*served_step)(void *);

static int start_workers(void *(*work)(void *)) {
	int threads = setting("threads");
	if (threads < 1 || threads > MAX_THREADS) die("threads must be 1 to %d", MAX_THREADS);
	pthread_barrier_init(&all_ready, NULL, threads + 1);
	for (int i = 0; i < threads; i++) {
		workers[i].index = i;
		if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) die("cannot start thread %d", i);
	}
	pthread_barrier_wait(&all_ready);
	return threads;
}

static void record(struct worker *worker, int64_t time) {
	if (worker->count == worker->capacity) {
		worker->capacity = 2 * worker->capacity + 4096;
		worker->times = realloc(worker->times, worker->capacity * sizeof time);
		if (!worker->times) die("out of memory");
	}
	worker->times[worker->count++] = time;
}

static void *measure_thread(void *argument) {
	struct worker *worker = argument;
	int64_t warmup = setting("warmup"), duration = setting("duration");
	void *client = open_client(worker->index);
	timed_step(client); /* The first call may build an index, and outlast the warm-up. */
	pthread_barrier_wait(&all_ready);
	for (int64_t end = now_ns() + warmup; now_ns() < end;) timed_step(client);
	int64_t start = now_ns();
	do record(worker, timed_step(client));
	while ((worker->elapsed = now_ns() - start) < duration);
	return NULL;
}

static int ascending(const void *a, const void *b) {
	int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
	return (x > y) - (x < y);
}

void measure(void *(*open)(int), int64_t (*step)(void *)) {
	open_client = open;
	timed_step = step;
	int threads = start_workers(measure_thread);
	for (int i = 0; i < threads; i++) pthread_join(workers[i].thread, NULL);
	struct worker all = {0};
	double rate = 0, total = 0;
	for (struct worker *worker = workers; worker < workers + threads; worker++) {
		rate += worker->count * 1e9 / worker->elapsed;
		for (size_t i = 0; i < worker->count; i++) {
			record(&all, worker->times[i]);
			total += worker->times[i];
		}
	}
	qsort(all.times, all.count, sizeof *all.times, ascending);
	printf("%f %f %f\n", rate, total / all.count, (double)all.times[all.count * 99 / 100]);
}

static void *serve_thread(void *argument) {
	void *client = open_client(((struct worker *)argument)->index);
	pthread_barrier_wait(&all_ready);
	for (;;) served_step(client);
	return NULL;
}

void serve(void *(*open)(int), void (*step)(void *)) {
	open_client = open;
	served_step = step;
	start_workers(serve_thread);
	hold();
	_exit(0);
}

void hold(void) {
	puts("ready");
	fflush(stdout);
	while (getchar() != EOF) continue;
}

int main(int argc, char **argv) {
	if (argc < 2) die("usage: %s MODE name=value...", argv[0]);
	settings = argv + 2;
	body_size = setting("size");
	if (body_size < sizeof(struct stamp) || body_size > MAX_BODY) die("size must be %zu to %d", sizeof(struct stamp), MAX_BODY);
	uint64_t state = UINT64_C(0x9e3779b97f4a7c15);
	for (size_t i = 0; i < sizeof noise / sizeof *noise; i++) noise[i] = next_random(&state);
	for (const struct mode *mode = modes; mode->name; mode++) {
		if (strcmp(mode->name, argv[1]) == 0) {
			mode->run();
			return 0;
		}
	}
	die("there is no mode %s", argv[1]);
}
