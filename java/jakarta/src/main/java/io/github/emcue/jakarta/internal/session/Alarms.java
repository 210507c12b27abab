package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQGMO_FAIL_IF_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQGMO_NONE;
import static com.ibm.mq.constants.CMQC.MQRC_NO_MSG_AVAILABLE;

import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.error.Action;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tells a connection's exception listener of what no call can report. */
final class Alarms {
  private final String queueManager;
  private final Tuning tuning;
  private final Callbacks callbacks = new Callbacks("emcue-jms-exceptions");
  private final AtomicBoolean endReported = new AtomicBoolean();

  private volatile ExceptionListener listener;

  /** The first sign that the connection is ending, which waits here for a listener. */
  private volatile Result end;

  private volatile boolean closed;
  private SharedLink watched;
  private Thread watcher;

  Alarms(String queueManager, Tuning tuning) {
    this.queueManager = queueManager;
    this.tuning = tuning;
  }

  ExceptionListener listener() {
    return listener;
  }

  void setListener(ExceptionListener listener) {
    this.listener = listener;
    reportEnd();
  }

  /** Hears of the connection's own link, whose reconnection stands for that of all. */
  void onConnectionEvent(Result event) {
    if (event.failed()) {
      onEnd(event);
    } else if (tuning.reportsAllExceptions()) {
      // Not by default, since frameworks close a connection at any exception.
      report(Action.BROKEN.failed(queueManager, event));
    }
  }

  /** Hears of a session's link. */
  void onSessionEvent(Result event) {
    if (event.failed()) {
      onEnd(event);
    }
  }

  /** Hears that a message listener could not be given a message. */
  void onDeliveryFailure(JMSException failure) {
    Log.warn("A message listener could not be given a message.", failure);
    if (tuning.reportsAllExceptions()) {
      report(failure);
    }
  }

  private void onEnd(Result result) {
    if (end == null) {
      end = result;
    }
    reportEnd();
  }

  private void reportEnd() {
    if (end != null && listener != null && !endReported.getAndSet(true)) {
      report(Action.BROKEN.failed(queueManager, end));
    }
  }

  private void report(JMSException failure) {
    ExceptionListener target = listener;
    if (target != null && !closed) {
      callbacks.add(() -> target.onException(failure));
    }
  }

  /**
   * Keeps a call waiting on the connection's link, which so notices at once that it has broken or
   * that the queue manager is quiescing. The caller holds the family's setup lock.
   */
  void watch(SharedLink link) {
    if (!link.equals(watched)) {
      watched = link;
      watcher = Waits.start("emcue-jms-watcher", () -> awaitEnd(link));
    }
  }

  private void awaitEnd(SharedLink link) {
    AwaitCall await = new AwaitCall();
    await.options = tuning.failsIfQuiescing() ? MQGMO_FAIL_IF_QUIESCING : MQGMO_NONE;
    Result result;
    do {
      link.lockToWait();
      try {
        if (link.hasEnded()) {
          return;
        }
        result =
            link.await(
                Long.MAX_VALUE,
                () -> true,
                interval -> {
                  await.waitInterval = interval;
                  return await;
                });
      } finally {
        link.unlock();
      }
    } while (result.reason() == MQRC_NO_MSG_AVAILABLE);
    onEnd(result);
  }

  /** Reports nothing more. */
  void silence() {
    closed = true;
  }

  /**
   * Ends the threads, once the link has ended. It does not wait for the listener, which frameworks
   * make take the lock that they hold while they close.
   */
  void close() {
    Waits.join(watcher);
    callbacks.close();
  }
}
