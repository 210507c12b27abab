package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.MQExceptions;
import java.io.OutputStreamWriter;

/** A call failed, or ended with a warning. The MQRC and MQCC constants are inherited. */
public class MQException extends Exception implements CMQC {
  private static final long serialVersionUID = 1L;

  /** Has no effect: an exception is thrown, and never logged as well. */
  public static OutputStreamWriter log;

  public int completionCode;
  public int reasonCode;

  /** The object whose method threw the exception. */
  public transient Object exceptionSource;

  private final String errorCode;

  public MQException(int completionCode, int reasonCode, Object source) {
    this(MQExceptions.summary(completionCode, reasonCode), "MQJE001", reasonCode, completionCode);
    exceptionSource = source;
  }

  @SuppressWarnings("this-escape") // initCause is the only way that leaves the other causes open
  public MQException(int completionCode, int reasonCode, Object source, Throwable cause) {
    this(completionCode, reasonCode, source);
    initCause(cause);
  }

  public MQException(String message, String errorCode, int reason, int compCode) {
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

  /** Returns the code with which the message starts, such as MQJE001. */
  public String getErrorCode() {
    return errorCode;
  }

  /** Has no effect, like {@link #log}. */
  public static void logExclude(Integer reason) {}

  /** Has no effect, like {@link #log}. */
  public static void logInclude(Integer reason) {}
}
