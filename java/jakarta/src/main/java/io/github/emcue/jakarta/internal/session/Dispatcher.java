package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQRC_NONE;
import static com.ibm.mq.constants.CMQC.MQRC_NO_MSG_AVAILABLE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.AwaitedGet;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.error.Errors;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs a session's message listeners, one at a time and in turn, on a thread of its own. */
final class Dispatcher {
  /** How long a consumer rests after its get has failed. */
  private static final long FAILURE_REST_MILLIS = 1000;

  /** How many times in a row a listener may throw before each new try is delayed. */
  private static final int THROWS_WITHOUT_REST = 20;

  private static final long THROW_REST_MILLIS = 100;

  /** A consumer that has a listener. Only the thread uses its fields. */
  private static final class Entry {
    final Receiver receiver;
    long restUntil = System.nanoTime();
    int throwsInARow;
    int lastReason;

    Entry(Receiver receiver) {
      this.receiver = receiver;
    }

    void rest(long millis) {
      restUntil = System.nanoTime() + MILLISECONDS.toNanos(millis);
    }
  }

  private final SessionCore session;
  private final SharedLink link;
  private final Gate gate;
  private final List<Entry> entries = new CopyOnWriteArrayList<>();
  private volatile Thread thread;

  /** The thread while it is in a listener, and otherwise null. */
  private volatile Thread inListener;

  /** The entry that was served last, after which the next search begins. */
  private Entry last;

  Dispatcher(SessionCore session, SharedLink link, Gate gate) {
    this.session = session;
    this.link = link;
    this.gate = gate;
  }

  /** Says whether the caller is one of the session's message listeners. */
  boolean isInListener() {
    return Thread.currentThread().equals(inListener);
  }

  /** Takes note of a consumer's new listener, which may be none. */
  synchronized void update(Receiver receiver) {
    entries.removeIf(entry -> entry.receiver.equals(receiver));
    if (receiver.listener() != null) {
      entries.add(new Entry(receiver));
      if (thread == null) {
        thread = Waits.start("emcue-jms-listener", this::run);
      }
    }
    gate.wake();
  }

  synchronized void remove(Receiver receiver) {
    entries.removeIf(entry -> entry.receiver.equals(receiver));
    gate.wake();
  }

  /** Lets the thread end, once the session is closing. */
  void join() {
    Waits.join(thread);
  }

  private void run() {
    while (true) {
      Object seen = gate.version();
      if (session.isClosing() || link.hasEnded()) {
        return;
      }
      try {
        serveOne(seen);
      } catch (InterruptedException e) {
        Log.warn("A listener's thread was interrupted. Close the session to end it.");
      }
      // An interrupt that a listener left would end every wait at once.
      Thread.interrupted();
    }
  }

  private void serveOne(Object seen) throws InterruptedException {
    List<Entry> order = session.isDelivering() ? new ArrayList<>(entries) : new ArrayList<>();
    Collections.rotate(order, -1 - order.indexOf(last));
    long now = System.nanoTime();
    long millis = Receiver.FOREVER;
    List<Entry> awake = new ArrayList<>();
    for (Entry entry : order) {
      if (entry.restUntil - now > 0) {
        millis = Math.min(millis, 1 + NANOSECONDS.toMillis(entry.restUntil - now));
      } else {
        awake.add(entry);
      }
    }
    if (awake.isEmpty()) {
      gate.pause(seen, millis);
    } else if (awake.size() == 1) {
      serve(awake.get(0), seen, millis);
    } else {
      Entry ready = awaitAny(awake, seen, millis);
      if (ready != null) {
        serve(ready, seen, 0);
      }
    }
  }

  /** Returns the entry whose get has an answer, which may be a failure, or else null. */
  private Entry awaitAny(List<Entry> awake, Object seen, long millis) {
    List<AwaitedGet> gets = new ArrayList<>();
    for (Entry entry : awake) {
      try {
        gets.add(entry.receiver.awaited());
      } catch (JMSException e) {
        return entry;
      }
    }
    AwaitCall await = new AwaitCall();
    await.gets = gets;
    await.ready = -1;
    Result result;
    link.addWaiter();
    link.lockToWait();
    try {
      result =
          link.await(
              millis,
              () -> gate.isAt(seen),
              interval -> {
                await.waitInterval = interval;
                return await;
              });
    } finally {
      link.unlock();
      link.removeWaiter();
    }
    return result.reason() == MQRC_NO_MSG_AVAILABLE ? null : awake.get(Math.max(await.ready, 0));
  }

  private void serve(Entry entry, Object seen, long millis) {
    Receiver receiver = entry.receiver;
    MessageListener listener = receiver.listener();
    Gate.Pass pass = listener == null ? null : gate.enter(receiver);
    if (pass == null) {
      return;
    }
    last = entry;
    try {
      Message message = take(receiver, seen, millis);
      entry.lastReason = MQRC_NONE;
      if (message != null) {
        session.unit.settle(deliver(entry, listener, message));
      } else if (receiver.mustPoll()) {
        entry.rest(Bypass.POLL_MILLIS);
      }
    } catch (JMSException e) {
      onFailure(entry, e);
    } catch (RuntimeException | OutOfMemoryError e) {
      // The thread must go on, or the session's other listeners would silently get nothing.
      session.unit.settle(false);
      Log.warn("A message listener could not be given a message.", e);
      entry.rest(FAILURE_REST_MILLIS);
    } finally {
      gate.leave(pass);
    }
  }

  private Message take(Receiver receiver, Object seen, long millis) throws JMSException {
    link.addWaiter();
    try {
      return receiver.takeForListener(seen, millis);
    } finally {
      link.removeWaiter();
    }
  }

  /** Says whether the listener returned normally. */
  private boolean deliver(Entry entry, MessageListener listener, Message message) {
    inListener = Thread.currentThread();
    try {
      listener.onMessage(message);
      entry.throwsInARow = 0;
      return true;
    } catch (Throwable e) {
      if (entry.throwsInARow++ == 0) {
        Log.warn("A message listener threw. No more is logged until it has returned normally.", e);
      }
      if (entry.throwsInARow > THROWS_WITHOUT_REST && session.unit.isAutomatic()) {
        entry.rest(THROW_REST_MILLIS);
      }
      return false;
    } finally {
      inListener = null;
    }
  }

  private void onFailure(Entry entry, JMSException failure) {
    if (link.hasEnded()) {
      Log.warn("A session's listeners get no more messages, as its connection has ended.", failure);
      return;
    }
    int reason = Errors.reason(failure);
    boolean aboutOneMessage = failure instanceof MessageFormatException;
    if (aboutOneMessage || reason != entry.lastReason) {
      session.family.alarms().onDeliveryFailure(failure);
    }
    entry.lastReason = reason;
    if (!aboutOneMessage) {
      entry.rest(FAILURE_REST_MILLIS);
    }
  }
}
