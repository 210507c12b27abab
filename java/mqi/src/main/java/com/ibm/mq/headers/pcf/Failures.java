package com.ibm.mq.headers.pcf;

import com.ibm.mq.MQException;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.MQExceptionWrapper;
import com.ibm.mq.headers.internal.DamagedException;

/** Turns failures into the exception that this package throws. */
final class Failures {
  private Failures() {}

  static MQDataException of(DamagedException damage, Object source) {
    var failure =
        new MQDataException(damage.getMessage(), "MQJE001", damage.reason(), CMQC.MQCC_FAILED);
    failure.exceptionSource = source;
    return failure;
  }

  static MQDataException of(MQException cause) {
    return new MQExceptionWrapper(cause);
  }
}
