package com.ibm.msg.client.jakarta.wmq.common.internal;

import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_STOPPING;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_ACTIVE;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_STOPPING;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_FAILED;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_TIMED_OUT;

/** Classifies reason codes. */
public final class Reason {
  private Reason() {}

  /** Reports whether a reason means that the connection is gone, or is about to go. */
  public static boolean isConnectionBroken(int reason) {
    return switch (reason) {
      case MQRC_CONNECTION_BROKEN,
          MQRC_CONNECTION_ERROR,
          MQRC_CONNECTION_QUIESCING,
          MQRC_CONNECTION_STOPPING,
          MQRC_Q_MGR_NOT_AVAILABLE,
          MQRC_Q_MGR_NOT_ACTIVE,
          MQRC_Q_MGR_QUIESCING,
          MQRC_Q_MGR_STOPPING,
          MQRC_RECONNECT_FAILED,
          MQRC_RECONNECT_TIMED_OUT ->
          true;
      default -> false;
    };
  }
}
