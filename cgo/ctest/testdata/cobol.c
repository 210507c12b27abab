/* Calls libmqmcb as a COBOL compiler would, so that this needs none. */
#include "check.h"

int by_reference_connect(const void *, void *, void *, void *) __asm__("MQCONN");
int by_reference_open(const void *, void *, const void *, void *, void *, void *) __asm__("MQOPEN");
int by_reference_put(const void *, const void *, void *, void *, const void *, const void *, void *, void *) __asm__("MQPUT");
int by_reference_get(const void *, const void *, void *, void *, const void *, void *, void *, void *, void *) __asm__("MQGET");

#define ANSWERS(reason, function, ...) (rc = -1, CHECK(function(__VA_ARGS__, &cc, &rc) == 0 && rc == (reason)))

static MQHCONN hconn;
static MQHOBJ hobj;
static MQOD od = {MQOD_DEFAULT};
static MQMD md = {MQMD_DEFAULT};
static MQPMO pmo = {MQPMO_DEFAULT};
static const MQLONG five = 5;

static void open_queue(void) {
  const MQCHAR48 default_name = "";
  strcpy(od.ObjectName, "DEV.QUEUE.1");
  ANSWERS(MQRC_NONE, by_reference_connect, default_name, &hconn);
  ANSWERS(MQRC_NONE, by_reference_open, &hconn, &od, &(MQLONG){MQOO_OUTPUT | MQOO_INPUT_SHARED}, &hobj);
}

static void arguments_may_be_unaligned(void) {
  MQGMO gmo = {MQGMO_DEFAULT};
  _Alignas(8) char record[1 + sizeof hconn + sizeof md], body[5];
  MQLONG length;
  open_queue();
  memcpy(record + 1, &hconn, sizeof hconn);
  memcpy(record + 1 + sizeof hconn, &md, sizeof md);
  ANSWERS(MQRC_NONE, by_reference_put, record + 1, &hobj, record + 1 + sizeof hconn, &pmo, &five, "hello");
  ANSWERS(MQRC_NONE, by_reference_get, record + 1, &hobj, record + 1 + sizeof hconn, &gmo, &five, body, &length);
  CHECK(length == 5 && memcmp(body, "hello", 5) == 0);
}

static void omitted_arguments_are_refused(void) {
  open_queue();
  ANSWERS(MQRC_HCONN_ERROR, by_reference_put, NULL, &hobj, &md, &pmo, &five, "hello");
  ANSWERS(MQRC_HOBJ_ERROR, by_reference_put, &hconn, NULL, &md, &pmo, &five, "hello");
  ANSWERS(MQRC_BUFFER_LENGTH_ERROR, by_reference_put, &hconn, &hobj, &md, &pmo, NULL, "hello");
  ANSWERS(MQRC_OPTIONS_ERROR, by_reference_open, &hconn, &od, NULL, &hobj);
}

CASES(CASE(arguments_may_be_unaligned, BOTH), CASE(omitted_arguments_are_refused, BOTH))
