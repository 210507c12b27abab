package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQRC_NO_MSG_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECTING;

import io.github.emcue.internal.connect.Connector;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.link.LinkListener;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.error.Action;
import jakarta.jms.JMSException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

/**
 * A link on which threads take turns. A wait for a message gives way to any other call, and waits
 * give way to each other after a slice of time.
 */
final class SharedLink {
  static final Result NO_MESSAGE = Result.fail(MQRC_NO_MSG_AVAILABLE, "");

  private static final int SLICE_MILLIS = 20;

  private final Link link;
  private final ReentrantLock turn = new ReentrantLock(true);

  /** The threads that are queued in {@link #lock}. */
  private final AtomicInteger callers = new AtomicInteger();

  /** The threads that are between {@link #addWaiter} and {@link #removeWaiter}. */
  private final AtomicInteger waiters = new AtomicInteger();

  private volatile Cancellation waiting;
  private volatile boolean reconnecting;
  private volatile boolean closing;
  private volatile boolean ended;

  SharedLink(Settings settings, LinkListener listener) throws JMSException {
    Settings own = settings.copy();
    own.listener =
        event -> {
          note(event);
          listener.on(event);
        };
    try {
      link = Connector.connect(own);
    } catch (ConnectException e) {
      throw Action.CONNECT.failed(settings.queueManager, e.result(), e.getCause());
    }
  }

  private void note(Result event) {
    if (event.failed()) {
      ended = true;
    }
    reconnecting = event.reason() == MQRC_RECONNECTING;
    if (closing && reconnecting) {
      abort();
    }
  }

  ConnectCall connection() {
    return link.connection();
  }

  /** Says whether the link is lost or disconnected, so that no call can succeed. */
  boolean hasEnded() {
    return ended;
  }

  /** Takes the turn, and ends another thread's wait to get it. */
  void lock() {
    if (!turn.hasQueuedThreads() && turn.tryLock()) {
      return;
    }
    callers.incrementAndGet();
    endWait();
    turn.lock();
    callers.decrementAndGet();
  }

  /** Takes the turn for a thread that has been added as a waiter. */
  void lockToWait() {
    turn.lock();
  }

  void unlock() {
    turn.unlock();
  }

  void addWaiter() {
    if (waiters.incrementAndGet() > 1) {
      endWait();
    }
  }

  void removeWaiter() {
    waiters.decrementAndGet();
  }

  /** Ends the wait that is in progress, if there is one. */
  void endWait() {
    Cancellation current = waiting;
    if (current != null) {
      current.cancel();
    }
  }

  Result call(Call call) {
    lock();
    try {
      return link.call(call);
    } finally {
      unlock();
    }
  }

  /**
   * Runs a Get or an Await for at most that long. It may end early with no message. The caller has
   * the turn.
   *
   * @param wanted is asked once {@link #endWait} would take effect, so that no change is missed
   * @param call gives the call for a wait interval
   */
  Result await(long millis, BooleanSupplier wanted, IntFunction<Call> call) {
    Cancellation cancellation = new Cancellation();
    waiting = cancellation;
    try {
      if (millis > 0 && !wanted.getAsBoolean()) {
        return NO_MESSAGE;
      }
      int limit = callers.get() > 0 ? 0 : waiters.get() > 1 ? SLICE_MILLIS : Integer.MAX_VALUE;
      return link.call(call.apply((int) Math.min(millis, limit)), cancellation);
    } finally {
      waiting = null;
    }
  }

  /** Closes a handle. That succeeds on a link that has ended, as its handles went with it. */
  Result close(int handle, int options) {
    CloseCall close = new CloseCall();
    close.handle = handle;
    close.options = options;
    Result result = call(close);
    return ended ? Result.OK : result;
  }

  /** Gives up reconnecting, now or later, so that closing does not wait for it. */
  void beginClose() {
    closing = true;
    if (reconnecting) {
      abort();
    }
  }

  /** Hangs up, which backs out the unit of work. */
  void abort() {
    ended = true;
    link.abort();
  }

  /** Ends the link, which commits the unit of work. */
  void disconnect() {
    beginClose();
    lock();
    try {
      if (!ended) {
        ended = true;
        link.call(new DisconnectCall());
      }
      link.abort();
    } finally {
      unlock();
    }
  }
}
