package io.github.emcue.internal.protocol;

import static com.ibm.mq.constants.CMQC.MQCC_FAILED;
import static com.ibm.mq.constants.CMQC.MQCC_OK;
import static com.ibm.mq.constants.CMQC.MQCC_WARNING;
import static com.ibm.mq.constants.CMQC.MQRC_NONE;

/** The outcome of a call. It never changes once the call has returned. */
public final class Result extends Fields {
  public static final Result OK = new Result();

  private int compCode;
  private int reason;
  private String why;

  Result() {
    this(MQCC_OK, MQRC_NONE, "");
  }

  private Result(int compCode, int reason, String why) {
    this.compCode = compCode;
    this.reason = reason;
    this.why = why;
  }

  /** Returns the result of a call that had no effect. */
  public static Result fail(int reason, String why) {
    return new Result(MQCC_FAILED, reason, why);
  }

  /** Returns the result of a call that completed in part. */
  public static Result warn(int reason, String why) {
    return new Result(MQCC_WARNING, reason, why);
  }

  public int compCode() {
    return compCode;
  }

  public int reason() {
    return reason;
  }

  /** Names the cause and, where there is one, the fix. It is for people, and may be empty. */
  public String why() {
    return why;
  }

  public boolean failed() {
    return compCode == MQCC_FAILED;
  }

  @Override
  void fields(Codec c) {
    compCode = c.int32(compCode);
    reason = c.int32(reason);
    why = c.text(why);
  }

  @Override
  public String toString() {
    return "completion code " + compCode + ", reason " + reason + (why.isEmpty() ? "" : ": " + why);
  }
}
