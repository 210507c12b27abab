package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.constants.MQConstants;
import com.ibm.mq.headers.MQDataException;
import io.github.emcue.internal.mqi.MQExceptions;

/**
 * A response reports a failure, and exceptionSource is then the array of all the responses. Or a
 * message lacks a parameter.
 */
public class PCFException extends MQDataException implements CMQCFC {
  private static final long serialVersionUID = 1L;

  public PCFException(int completionCode, int reasonCode, Object source) {
    this(completionCode, reasonCode, source, MQConstants.lookupReasonCode(reasonCode));
  }

  PCFException(int completionCode, int reasonCode, Object source, String why) {
    super(
        MQExceptions.summary(completionCode, reasonCode) + " " + why,
        "MQJE001",
        reasonCode,
        completionCode);
    exceptionSource = source;
  }
}
