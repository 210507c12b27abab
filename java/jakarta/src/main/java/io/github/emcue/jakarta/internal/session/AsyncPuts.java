package io.github.emcue.jakarta.internal.session;

import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.StatCall;
import io.github.emcue.jakarta.internal.error.Action;
import jakarta.jms.JMSException;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks the queue manager, after every so many sends, whether an asynchronous put has failed. */
final class AsyncPuts {
  private final SharedLink link;
  private final int sendsPerCheck;
  private final AtomicInteger unchecked = new AtomicInteger();

  /**
   * @param sendsPerCheck is 0 for no checks
   */
  AsyncPuts(SharedLink link, int sendsPerCheck) {
    this.link = link;
    this.sendsPerCheck = sendsPerCheck;
  }

  void noteSend() throws JMSException {
    if (sendsPerCheck <= 0 || unchecked.incrementAndGet() < sendsPerCheck) {
      return;
    }
    unchecked.set(0);
    StatCall stat = new StatCall();
    Result result = link.call(stat);
    if (result.failed()) {
      throw Action.PUT.failed("", result);
    }
    if (stat.putFailureCount > 0) {
      String why = stat.putFailureCount + " of the asynchronous puts since the last check failed";
      String name = stat.objectName.isEmpty() ? stat.objectString : stat.objectName;
      throw Action.PUT.failed(name, Result.fail(stat.reason, why));
    }
  }
}
