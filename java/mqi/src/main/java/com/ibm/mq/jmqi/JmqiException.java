package com.ibm.mq.jmqi;

/**
 * Why an MQQueueManager could not connect. Its cause, if any, is the failure of the socket or of
 * TLS.
 */
public class JmqiException extends Exception {
  private static final long serialVersionUID = 1L;

  private final int compCode;
  private final int reason;
  private final String why;

  public JmqiException(int compCode, int reason, String why, Throwable cause) {
    super("CC=" + compCode + ";RC=" + reason + ";" + why, cause);
    this.compCode = compCode;
    this.reason = reason;
    this.why = why;
  }

  public int getCompCode() {
    return compCode;
  }

  public int getReason() {
    return reason;
  }

  public String getWmqLogMessage() {
    return getMessage();
  }

  public String getWmqMsgSummary() {
    return why;
  }

  public String getWmqMsgExplanation() {
    return why;
  }

  /** Is the explanation too, since emcue names the cause and the fix together. */
  public String getWmqMsgUserResponse() {
    return why;
  }

  /** Returns 30, which stands for an error in IBM's logs. */
  public int getWmqMsgSeverity() {
    return 30;
  }
}
