package com.ibm.mq.headers;

import com.ibm.mq.MQException;

/** A call that a PCF agent made has failed. The cause is that call's exception. */
public final class MQExceptionWrapper extends MQDataException {
  private static final long serialVersionUID = 1L;

  public MQExceptionWrapper(MQException cause) {
    super(cause.getMessage(), cause.getErrorCode(), cause.reasonCode, cause.completionCode);
    exceptionSource = cause.exceptionSource;
    initCause(cause);
  }
}
