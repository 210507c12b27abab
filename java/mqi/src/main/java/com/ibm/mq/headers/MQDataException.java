package com.ibm.mq.headers;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.MQExceptions;
import java.io.OutputStreamWriter;

/** A header is damaged, or a call that a PCF agent made has failed. */
public class MQDataException extends Exception implements CMQC {
  private static final long serialVersionUID = 1L;

  /** Has no effect: an exception is thrown, and never logged as well. */
  public static OutputStreamWriter log;

  public int completionCode;
  public int reasonCode;
  public transient Object exceptionSource;

  private final String errorCode;

  public MQDataException(int completionCode, int reasonCode, Object source) {
    this(MQExceptions.summary(completionCode, reasonCode), "MQJE001", reasonCode, completionCode);
    exceptionSource = source;
  }

  public MQDataException(String message, String errorCode, int reason, int compCode) {
    super(message);
    this.errorCode = errorCode;
    reasonCode = reason;
    completionCode = compCode;
  }

  public int getCompCode() {
    return completionCode;
  }

  public int getReason() {
    return reasonCode;
  }

  public String getErrorCode() {
    return errorCode;
  }
}
