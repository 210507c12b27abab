/* Connects to the default queue manager, and exits with 0 if it could. */
#include <cmqc.h>
#include <stdio.h>

int main(void) {
  MQCHAR48 any = "";
  MQHCONN connection;
  MQLONG completion, reason;

  MQCONN(any, &connection, &completion, &reason);
  if (reason == MQRC_NONE) MQDISC(&connection, &completion, &reason);
  if (reason != MQRC_NONE) fprintf(stderr, "reason %d\n", (int)reason);
  return reason != MQRC_NONE;
}
