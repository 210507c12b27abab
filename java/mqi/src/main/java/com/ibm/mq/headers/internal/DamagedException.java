package com.ibm.mq.headers.internal;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.MQExceptions;
import java.io.IOException;

/** Bytes are not the structure that was expected. A public method turns it into its own kind. */
public final class DamagedException extends IOException {
  private static final long serialVersionUID = 1L;

  private final int reason;

  public DamagedException(int reason, String why) {
    super(MQExceptions.summary(CMQC.MQCC_FAILED, reason) + " " + why);
    this.reason = reason;
  }

  public int reason() {
    return reason;
  }
}
