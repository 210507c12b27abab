package io.github.emcue.internal.mqi;

import com.ibm.mq.MQException;
import com.ibm.mq.constants.MQConstants;
import io.github.emcue.internal.protocol.Result;

/** Turns results into exceptions. Each text starts as log parsers expect, and then explains. */
public final class MQExceptions {
  private MQExceptions() {}

  /** Returns the exception that the classes in com.ibm.mq throw. */
  public static MQException of(Result result, Object source) {
    String text = summary(result.compCode(), result.reason());
    MQException exception = explained(text, "MQJE001", result);
    exception.exceptionSource = source;
    return exception;
  }

  /** Returns the exception for a call that the client itself refuses. */
  public static MQException failure(int reason, String why, Object source) {
    return of(Result.fail(reason, why), source);
  }

  /** Returns the exception that is linked to a JMS exception. */
  public static MQException linked(Result result) {
    String text =
        "JMSCMQ0001: IBM MQ call failed with compcode '%s' ('%s') reason '%s' ('%s')."
            .formatted(
                result.compCode(),
                MQConstants.lookupCompCode(result.compCode()),
                result.reason(),
                MQConstants.lookupReasonCode(result.reason()));
    return explained(text, "JMSCMQ0001", result);
  }

  /** Returns the text of an MQException that has only its two codes. */
  public static String summary(int compCode, int reason) {
    return "MQJE001: Completion Code '" + compCode + "', Reason '" + reason + "'.";
  }

  private static MQException explained(String text, String errorCode, Result result) {
    String message = result.why().isEmpty() ? text : text + " " + result.why();
    return new MQException(message, errorCode, result.reason(), result.compCode());
  }
}
