/* Drives Redis through hiredis, on the same harness as emcue. */
#include <hiredis/hiredis.h>
#include <string.h>

#include "harness.h"

struct client {
	redisContext *redis;
	int persistent, pipelined, unanswered;
	const char *trial; /* Part of each key, so that no waiter of an earlier trial takes a request. */
	struct stamp stamp;
	char *sent;
};

static void *open_client(int thread) {
	struct client *c = allocate(sizeof *c);
	c->redis = setting("port") ? redisConnect("127.0.0.1", setting("port")) : redisConnectUnix(text_setting("socket"));
	if (!c->redis || c->redis->err) die("cannot connect to Redis: %s", c->redis ? c->redis->errstr : "out of memory");
	c->persistent = setting("persistent");
	c->pipelined = setting("pipelined");
	c->trial = text_setting("trial");
	c->stamp.requester = thread;
	c->sent = allocate(body_size);
	return c;
}

#define SEND(c, ...) \
	do { \
		if (redisAppendCommand((c)->redis, __VA_ARGS__) != REDIS_OK) die("Redis: %s", (c)->redis->errstr); \
		(c)->unanswered++; \
	} while (0)

/* Reads and checks every outstanding answer, and returns the last. */
static redisReply *last_answer(struct client *c) {
	for (;;) {
		void *answer;
		if (redisGetReply(c->redis, &answer) != REDIS_OK) die("Redis: %s", c->redis->errstr);
		redisReply *reply = answer;
		if (reply->type == REDIS_REPLY_ERROR) die("Redis: %s", reply->str);
		if (reply->type == REDIS_REPLY_NIL) die("Redis had no message");
		if (--c->unanswered == 0) return reply;
		freeReplyObject(reply);
	}
}

/* A pipelining client sends its put together with its next get, and reads both answers then. */
static void finish_put(struct client *c) {
	if (!c->pipelined) freeReplyObject(last_answer(c));
}

/* BRPOP answers with the key and the body; RPOP and BLMOVE with the body. */
static redisReply *body_of(redisReply *reply) { return reply->type == REDIS_REPLY_ARRAY ? reply->element[1] : reply; }

static int64_t put_request(struct client *c) {
	c->stamp.sequence++;
	make_body(c->sent, c->stamp);
	int64_t start = now_ns();
	SEND(c, "LPUSH %s:request %b", c->trial, c->sent, body_size);
	finish_put(c);
	return start;
}

static void expect(struct client *c) {
	redisReply *reply = last_answer(c);
	check_body(c->sent, body_of(reply)->str, body_of(reply)->len);
	freeReplyObject(reply);
}

static int64_t request(void *client) {
	struct client *c = client;
	int64_t start = put_request(c);
	SEND(c, "BRPOP %s:reply:%d 30", c->trial, (int)c->stamp.requester);
	expect(c);
	return now_ns() - start;
}

static int64_t put_then_get(void *client) {
	struct client *c = client;
	int64_t start = put_request(c);
	SEND(c, "RPOP %s:request", c->trial);
	expect(c);
	return now_ns() - start;
}

/* A persistent request waits on the responder's own list until its reply is stored, so that a crash cannot lose it. */
static void respond(void *client) {
	struct client *c = client;
	int self = c->stamp.requester;
	if (c->persistent) SEND(c, "BLMOVE %s:request %s:taken:%d RIGHT LEFT 0", c->trial, c->trial, self);
	else SEND(c, "BRPOP %s:request 0", c->trial);
	redisReply *reply = last_answer(c), *body = body_of(reply);
	if (body->len != body_size) die("a request has the wrong length");
	struct stamp stamp;
	memcpy(&stamp, body->str, sizeof stamp);
	if (c->persistent) SEND(c, "MULTI");
	SEND(c, "LPUSH %s:reply:%d %b", c->trial, (int)stamp.requester, body->str, body->len);
	if (c->persistent) {
		SEND(c, "DEL %s:taken:%d", c->trial, self);
		SEND(c, "EXEC");
	}
	freeReplyObject(reply);
	finish_put(c);
}

static void run_request(void) { measure(open_client, request); }
static void run_respond(void) { serve(open_client, respond); }
static void run_put_get(void) { measure(open_client, put_then_get); }

const struct mode modes[] = {{"request", run_request}, {"respond", run_respond}, {"put-get", run_put_get}, {NULL, NULL}};
