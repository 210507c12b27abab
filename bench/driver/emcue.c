/* Drives emcue through the MQI alone, as a user's program would. */
#include <cmqc.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "harness.h"

enum { BATCH = 500, REPLY_WAIT_MS = 30000 };

struct client {
	MQHCONN connection;
	MQHOBJ out, in, *subscribed;
	long count;
	MQLONG persistence, put_options, syncpoint;
	struct stamp stamp;
	uint64_t random;
	char *sent, *got;
};

#define CALL(verb, ...) \
	do { \
		MQLONG completion, reason; \
		verb(__VA_ARGS__, &completion, &reason); \
		if (completion != MQCC_OK) die(#verb " gave reason %d: mqrc explains it", (int)reason); \
	} while (0)

static struct client *connect_with(int thread, MQLONG options) {
	struct client *c = allocate(sizeof *c);
	MQCHAR48 name = "QM1";
	MQCNO cno = {MQCNO_DEFAULT};
	cno.Options = options;
	CALL(MQCONNX, name, &cno, &c->connection);
	c->count = setting("count");
	c->persistence = setting("persistent") ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
	c->put_options = setting("pipelined") ? MQPMO_ASYNC_RESPONSE : MQPMO_SYNC_RESPONSE;
	c->stamp.requester = thread;
	c->random = now_ns();
	c->sent = allocate(body_size);
	c->got = allocate(body_size);
	return c;
}

static struct client *connect_thread(int thread) { return connect_with(thread, MQCNO_NONE); }

static MQHOBJ open_queue(struct client *c, const char *name, MQLONG options) {
	MQOD od = {MQOD_DEFAULT};
	MQHOBJ object;
	snprintf(od.ObjectName, sizeof od.ObjectName, "%s", name);
	CALL(MQOPEN, c->connection, &od, options, &object);
	return object;
}

/* The body's stamp is also its CorrelId. The last byte keeps that from being MQCI_NONE. */
static void correlate(MQMD *md, const char *body) {
	memcpy(md->CorrelId, body, sizeof(struct stamp));
	md->CorrelId[sizeof md->CorrelId - 1] = 1;
}

static void put(struct client *c, char *body) {
	MQMD md = {MQMD_DEFAULT};
	MQPMO pmo = {MQPMO_DEFAULT};
	md.Persistence = c->persistence;
	correlate(&md, body);
	pmo.Options = c->put_options | (c->syncpoint ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT);
	CALL(MQPUT, c->connection, c->out, &md, &pmo, body_size, body);
}

/* With MQMO_MATCH_CORREL_ID, gets the message that answers c->sent. */
static MQLONG get(struct client *c, MQHOBJ queue, MQLONG match, MQLONG wait) {
	MQMD md = {MQMD_DEFAULT};
	MQGMO gmo = {MQGMO_DEFAULT};
	MQLONG length;
	correlate(&md, c->sent);
	gmo.Version = MQGMO_VERSION_2;
	gmo.MatchOptions = match;
	gmo.Options = MQGMO_WAIT | (c->syncpoint ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT);
	gmo.WaitInterval = wait;
	CALL(MQGET, c->connection, queue, &md, &gmo, body_size, c->got, &length);
	if (md.Persistence != c->persistence) die("a message's persistence changed");
	return length;
}

static void expect(struct client *c, MQHOBJ queue, MQLONG match) { check_body(c->sent, c->got, get(c, queue, match, REPLY_WAIT_MS)); }

static void use_body(struct client *c, uint64_t sequence) {
	c->stamp.sequence = sequence;
	make_body(c->sent, c->stamp);
}

static void *open_requester(int thread) {
	struct client *c = connect_thread(thread);
	c->out = open_queue(c, "BENCH.REQUEST", MQOO_OUTPUT);
	c->in = open_queue(c, "BENCH.REPLY", MQOO_INPUT_SHARED);
	return c;
}

static int64_t round_trip(struct client *c, MQLONG match) {
	use_body(c, c->stamp.sequence + 1);
	int64_t start = now_ns();
	put(c, c->sent);
	expect(c, c->in, match);
	return now_ns() - start;
}

static int64_t request(void *client) { return round_trip(client, MQMO_MATCH_CORREL_ID); }

static void *open_responder(int thread) {
	struct client *c = connect_thread(thread);
	c->in = open_queue(c, "BENCH.REQUEST", MQOO_INPUT_SHARED);
	c->out = open_queue(c, "BENCH.REPLY", MQOO_OUTPUT);
	c->syncpoint = c->persistence == MQPER_PERSISTENT;
	return c;
}

static void respond(void *client) {
	struct client *c = client;
	if ((size_t)get(c, c->in, MQMO_NONE, MQWI_UNLIMITED) != body_size) die("a request has the wrong length");
	put(c, c->got);
	if (c->syncpoint) CALL(MQCMIT, c->connection);
}

static void *open_one_queue(int thread) {
	struct client *c = connect_thread(thread);
	c->in = c->out = open_queue(c, text_setting("queue"), MQOO_OUTPUT | MQOO_INPUT_SHARED);
	return c;
}

static int64_t put_then_get(void *client) { return round_trip(client, MQMO_NONE); }

/* Only the get is timed. The message is put back, so that the depth stays. */
static int64_t get_any_by_correlid(void *client) {
	struct client *c = client;
	use_body(c, next_random(&c->random) % c->count);
	int64_t start = now_ns();
	expect(c, c->in, MQMO_MATCH_CORREL_ID);
	int64_t time = now_ns() - start;
	put(c, c->sent);
	return time;
}

static void in_batches(void (*move)(struct client *)) {
	struct client *c = open_one_queue(0);
	c->syncpoint = 1;
	for (long i = 1; i <= c->count; i++) {
		use_body(c, i - 1);
		move(c);
		if (i % BATCH == 0 || i == c->count) CALL(MQCMIT, c->connection);
	}
	CALL(MQDISC, &c->connection);
}

static void put_next(struct client *c) { put(c, c->sent); }
static void expect_next(struct client *c) { expect(c, c->in, MQMO_NONE); }

/* Without a queue, the subscription is managed, and its queue is returned. */
static MQHOBJ subscribe(struct client *c, char *topic, MQHOBJ queue, long number) {
	MQSD sd = {MQSD_DEFAULT};
	MQHOBJ subscription;
	char name[32];
	sd.Options = MQSO_CREATE | (queue == MQHO_NONE ? MQSO_MANAGED : 0);
	sd.ObjectString.VSPtr = topic;
	sd.ObjectString.VSLength = strlen(topic);
	if (c->persistence == MQPER_PERSISTENT) {
		sd.Options |= MQSO_DURABLE;
		sd.SubName.VSPtr = name;
		sd.SubName.VSLength = snprintf(name, sizeof name, "bench%ld", number);
	}
	CALL(MQSUB, c->connection, &sd, &queue, &subscription);
	return queue;
}

static void *open_publisher(int thread) {
	static char topic[] = "bench/prices/0";
	struct client *c = connect_thread(thread);
	c->subscribed = allocate(c->count * sizeof *c->subscribed);
	for (long i = 0; i < c->count; i++) c->subscribed[i] = subscribe(c, topic, MQHO_NONE, i);
	MQOD od = {MQOD_DEFAULT};
	od.Version = MQOD_VERSION_4;
	od.ObjectType = MQOT_TOPIC;
	od.ObjectString.VSPtr = topic;
	od.ObjectString.VSLength = strlen(topic);
	CALL(MQOPEN, c->connection, &od, MQOO_OUTPUT, &c->out);
	return c;
}

static void expect_copies(struct client *c) {
	for (long i = 0; i < c->count; i++) check_body(c->sent, c->got, get(c, c->subscribed[i], MQMO_NONE, 0));
}

/* Only the put is timed. Each copy must be there as soon as it returns. */
static int64_t publish(void *client) {
	struct client *c = client;
	use_body(c, c->stamp.sequence + 1);
	int64_t start = now_ns();
	put(c, c->sent);
	int64_t time = now_ns() - start;
	expect_copies(c);
	return time;
}

static void hold_copies(void) {
	struct client *c = open_publisher(0);
	for (long i = 0; i < setting("publications"); i++) {
		use_body(c, i);
		put(c, c->sent);
	}
	hold();
	use_body(c, 0);
	expect_copies(c);
}

static void hold_subscriptions(void) {
	struct client *c = open_one_queue(0);
	for (long i = 1; i <= c->count; i++) {
		char topic[48];
		snprintf(topic, sizeof topic, "bench/prices/%ld", i);
		subscribe(c, topic, c->in, i);
	}
	hold();
}

/* Each connection carries a message before it idles, and another afterwards. */
static void hold_connections(void) {
	struct rlimit files;
	if (getrlimit(RLIMIT_NOFILE, &files) != 0) die("cannot read the limit on open files");
	files.rlim_cur = files.rlim_max;
	if (setrlimit(RLIMIT_NOFILE, &files) != 0) die("cannot raise the limit on open files");
	long count = setting("count");
	struct client **clients = allocate(count * sizeof *clients);
	for (long i = 0; i < count; i++) {
		struct client *c = clients[i] = connect_with(i, MQCNO_HANDLE_SHARE_BLOCK);
		c->in = c->out = open_queue(c, text_setting("queue"), MQOO_OUTPUT | MQOO_INPUT_SHARED);
		put_then_get(c);
	}
	hold();
	for (long i = 0; i < count; i++) put_then_get(clients[i]);
}

static void run_request(void) { measure(open_requester, request); }
static void run_respond(void) { serve(open_responder, respond); }
static void run_put_get(void) { measure(open_one_queue, put_then_get); }
static void run_correlid(void) { measure(open_one_queue, get_any_by_correlid); }
static void run_publish(void) { measure(open_publisher, publish); }
static void run_fill(void) { in_batches(put_next); }
static void run_drain(void) { in_batches(expect_next); }

const struct mode modes[] = {
	{"request", run_request}, {"respond", run_respond}, {"put-get", run_put_get}, {"correlid", run_correlid},
	{"publish", run_publish}, {"fill", run_fill}, {"drain", run_drain}, {"copies", hold_copies},
	{"subscriptions", hold_subscriptions}, {"connections", hold_connections}, {NULL, NULL},
};
