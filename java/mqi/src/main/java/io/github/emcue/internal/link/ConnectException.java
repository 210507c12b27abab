package io.github.emcue.internal.link;

import io.github.emcue.internal.protocol.Result;

/** No connection was made. Its cause, if any, is the failure of the socket or of TLS. */
public final class ConnectException extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient Result result;

  public ConnectException(Result result, Throwable cause) {
    super(result.toString(), cause);
    this.result = result;
  }

  public ConnectException(int reason, String why) {
    this(reason, why, null);
  }

  public ConnectException(int reason, String why, Throwable cause) {
    this(Result.fail(reason, why), cause);
  }

  public Result result() {
    return result;
  }
}
