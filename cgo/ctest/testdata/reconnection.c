/* A client behind a proxy that cuts it off at random. Its ReconDelay is too long to wait for, so its event handler must shorten it. */
#include "calls.h"

#define MESSAGES 100

static atomic_int reconnecting, reconnected;

static void on_event(MQHCONN hconn, MQMD *md, MQGMO *gmo, MQBYTE *buffer, MQCBC *context) {
  (void)hconn, (void)md, (void)gmo, (void)buffer;
  if (context->Reason == MQRC_RECONNECTING) {
    CHECK(context->CompCode == MQCC_WARNING && (context->ReconnectDelay == 0 || context->ReconnectDelay == 900000));
    context->ReconnectDelay = MQRD_NO_DELAY;
    reconnecting++;
  } else {
    CHECK(context->CompCode == MQCC_OK && context->Reason == MQRC_RECONNECTED);
    reconnected++;
  }
}

/* The proxy's seed spares the first connect, which the library would not retry. */
static MQHCONN connect_with_handler(void) {
  MQCNO cno = {MQCNO_DEFAULT};
  MQCBD cbd = {MQCBD_DEFAULT};
  MQHCONN hconn;
  cno.Options = MQCNO_RECONNECT;
  OK(MQCONNX, "RECONNECT", &cno, &hconn);
  cbd.CallbackType = MQCBT_EVENT_HANDLER;
  cbd.CallbackFunction = on_event;
  OK(MQCB, hconn, MQOP_REGISTER, &cbd, MQHO_NONE, NULL, NULL);
  return hconn;
}

static void each_message_arrives_once(void) {
  struct queue q = open_named(connect_with_handler(), QUEUE);
  char text[16];
  for (int i = 0; i < MESSAGES; i++) {
    snprintf(text, sizeof text, "%d", i);
    do {
      put(q, i % 2 ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT, text);
      MQCMIT(q.hconn, &cc, &rc);
    } while (rc == MQRC_BACKED_OUT);
    CHECK(rc == MQRC_NONE);
  }
  for (int i = 0; i < MESSAGES; i++) {
    snprintf(text, sizeof text, "%d", i);
    do {
      CHECK(get(q, i % 3 ? MQGMO_NO_SYNCPOINT : MQGMO_SYNCPOINT, text) == MQRC_NONE);
      MQCMIT(q.hconn, &cc, &rc);
    } while (rc == MQRC_BACKED_OUT);
    CHECK(rc == MQRC_NONE);
  }
  CHECK(get(q, MQGMO_NO_WAIT, "") == MQRC_NO_MSG_AVAILABLE);
  CHECK(reconnected > 0 && reconnecting >= reconnected);
}

CASES(CASE(each_message_arrives_once, ALONE))
