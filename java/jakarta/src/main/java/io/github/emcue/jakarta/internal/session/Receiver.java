package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQGMO_WAIT;
import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static com.ibm.mq.constants.CMQC.MQRC_BACKOUT_THRESHOLD_REACHED;
import static com.ibm.mq.constants.CMQC.MQRC_JMS_FORMAT_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_NO_MSG_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_TRUNCATED_MSG_FAILED;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.ibm.mq.jakarta.jms.MQDestination;
import io.github.emcue.internal.protocol.AwaitedGet;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.mapping.Mapping;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.concurrent.atomic.AtomicBoolean;

/** Gets one consumer's messages, for a receive or for its listener. */
public final class Receiver {
  public static final long FOREVER = Long.MAX_VALUE;

  /** Turns a message into what a receive returns. */
  private interface Reader<T> {
    T read(Message message) throws JMSException;
  }

  /** A message for the program, and the get that found it. */
  private record Delivery(Message message, GetCall get) {}

  private final SessionCore session;
  private final SharedLink link;
  private final UnitOfWork unit;
  private final Gate gate;
  private final Mapping mapping;
  private final Source source;
  private final Requeuer requeuer;
  private final Bypass bypass;

  private final AtomicBoolean released = new AtomicBoolean();
  private volatile boolean closing;
  private volatile MessageListener listener;

  Receiver(SessionCore session, Source source) {
    this.session = session;
    this.link = session.link;
    this.unit = session.unit;
    this.gate = session.gate;
    this.mapping = session.family.mapping();
    this.source = source;
    this.requeuer = new Requeuer(source);
    this.bypass = new Bypass(source, mapping);
  }

  public boolean isClosed() {
    return released.get() || session.isClosed();
  }

  public MessageListener listener() {
    return listener;
  }

  public void setListener(MessageListener listener) {
    this.listener = listener;
    session.dispatcher.update(this);
    // Once the turn has been had, no get for the old listener is still waiting.
    link.lock();
    link.unlock();
  }

  /** Returns the next message, or null if none comes in time or the consumer is closed. */
  public Message receive(long millis) throws JMSException {
    return receive(millis, false, message -> message);
  }

  /** As {@link #receive}, but returns the body. */
  public <T> T receiveBody(Class<T> type, long millis) throws JMSException {
    return receive(millis, true, message -> bodyOf(message, type));
  }

  private static <T> T bodyOf(Message message, Class<T> type) throws JMSException {
    T body = message.getBody(type);
    if (body == null) {
      throw Problem.WRONG_BODY_CLASS.exception(
          "The message has no body for receiveBody to return.");
    }
    return body;
  }

  private <T> T receive(long millis, boolean mayRefuse, Reader<T> reader) throws JMSException {
    long start = System.nanoTime();
    link.addWaiter();
    try {
      long left = millis;
      do {
        Object seen = gate.version();
        if (closing || session.isClosing()) {
          return null;
        }
        Gate.Pass pass = gate.enter(this);
        if (pass == null) {
          gate.pause(seen, left);
        } else {
          T received = receiveOnce(pass, seen, left, mayRefuse, reader);
          if (received != null) {
            return received;
          }
          if (bypass.isActive()) {
            gate.pause(seen, Math.min(left, Bypass.POLL_MILLIS));
          }
        }
        left = millis - NANOSECONDS.toMillis(System.nanoTime() - start);
        if (left > 0 && Thread.interrupted()) {
          throw new InterruptedException();
        }
      } while (left > 0);
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.INTERRUPTED.exception("The thread was interrupted in a receive.", e);
    } finally {
      link.removeWaiter();
    }
  }

  private <T> T receiveOnce(
      Gate.Pass pass, Object seen, long millis, boolean mayRefuse, Reader<T> reader)
      throws JMSException {
    link.lockToWait();
    boolean alone = unit.isEmpty();
    try {
      Delivery delivery = take(seen, millis, mayRefuse);
      if (delivery == null) {
        return null;
      }
      T received = read(delivery, reader);
      if (unit.isAutomatic() && alone && !unit.isEmpty()) {
        // If the outcome is unknown, a second delivery is better than none.
        return unit.settle(true).reason() == MQRC_BACKED_OUT ? null : received;
      }
      return received;
    } catch (RuntimeException | OutOfMemoryError e) {
      // Left in the unit, the message would be hidden, or acknowledged along with a later one.
      if (alone) {
        unit.settle(false);
      }
      throw e;
    } finally {
      link.unlock();
      gate.leave(pass);
    }
  }

  private <T> T read(Delivery delivery, Reader<T> reader) throws JMSException {
    try {
      return reader.read(delivery.message());
    } catch (JMSException | RuntimeException e) {
      if (unit.isAutomatic()) {
        session.family.refusals().add(delivery.get().md);
        unit.backOut();
      }
      throw e;
    }
  }

  /** Returns a message for the listener, or null. The caller is a waiter, and has a pass. */
  Message takeForListener(Object seen, long millis) throws JMSException {
    link.lockToWait();
    try {
      Delivery delivery = take(seen, millis, true);
      return delivery == null ? null : delivery.message();
    } finally {
      link.unlock();
    }
  }

  /** Gets messages until one is for the program. It may return null before its time is up. */
  private Delivery take(Object seen, long millis, boolean mayRefuse) throws JMSException {
    for (long wait = millis; mayDeliver(); wait = 0) {
      boolean alone = unit.isEmpty();
      int syncpoint = unit.getOption(mayRefuse);
      GetCall get = source.get(mapping, syncpoint | MQGMO_WAIT);
      Result result = bypass.isActive() ? bypass.get(get, alone) : await(get, seen, wait);
      if (result.reason() == MQRC_NO_MSG_AVAILABLE) {
        return null;
      }
      if (result.reason() == MQRC_BACKED_OUT) {
        unit.restart();
        if (!unit.isTransacted()) {
          return null;
        }
      }
      if (result.failed() || result.reason() == MQRC_TRUNCATED_MSG_FAILED) {
        if (session.isClosing()) {
          return null;
        }
        throw source.failure(result);
      }
      boolean inUnit = unit.noteGet(syncpoint, get);
      session.family.refusals().discount(get.md);
      Message message = screen(get, inUnit, inUnit && alone);
      if (message != null) {
        return new Delivery(message, get);
      }
    }
    return null;
  }

  private Result await(GetCall get, Object seen, long millis) {
    return link.await(
        millis,
        () -> gate.isAt(seen),
        interval -> {
          get.gmo.waitInterval = interval;
          return get;
        });
  }

  /**
   * Returns the message that was got, or null if it is poison and has been set aside.
   *
   * @param alone whether the message is all that the unit of work holds
   */
  private Message screen(GetCall get, boolean inUnit, boolean alone) throws JMSException {
    if (requeuer.isPoison(get) && setAside(get, MQRC_BACKOUT_THRESHOLD_REACHED, inUnit, alone)) {
      return null;
    }
    try {
      return mapping.received(get, source.destination(), session.acknowledger);
    } catch (JMSException unreadable) {
      // A program that rolls back at each exception must not meet this one for ever.
      boolean firstTime = get.md.backoutCount == 0 && !bypass.contains(get);
      if (!setAside(get, MQRC_JMS_FORMAT_ERROR, inUnit, alone) && !sendToBack(get, inUnit)) {
        return mapping.undecoded(get, source.destination(), session.acknowledger);
      }
      if (firstTime) {
        throw unreadable;
      }
      return null;
    }
  }

  /** Moves a message, or else leaves it on its queue to be passed over. It says if it could. */
  private boolean setAside(GetCall get, int reason, boolean inUnit, boolean alone) {
    boolean moved = requeuer.move(get, reason, inUnit);
    if (!alone) {
      return moved;
    }
    if (moved && !unit.commitOwnWork().failed()) {
      return true;
    }
    if (!bypass.add(Bypass.Key.inPlace(get)) && !moved) {
      return false;
    }
    unit.backOutOwnWork();
    return true;
  }

  private boolean sendToBack(GetCall get, boolean inUnit) {
    return bypass.add(Bypass.Key.putBack(get)) && requeuer.putBack(get, inUnit);
  }

  boolean mayDeliver() {
    return !closing && session.isDelivering();
  }

  /** Says whether a get cannot wait, because the queue holds messages that are passed over. */
  boolean mustPoll() {
    return bypass.isActive();
  }

  AwaitedGet awaited() throws JMSException {
    GetCall get = source.get(mapping, MQGMO_SYNCPOINT);
    AwaitedGet awaited = new AwaitedGet();
    awaited.handle = get.handle;
    awaited.md = get.md;
    awaited.gmo = get.gmo;
    return awaited;
  }

  MQDestination destination() {
    return source.destination();
  }

  /** Waits for a receive or a listener on another thread, and then closes the queue. */
  public void close() throws JMSException {
    closing = true;
    session.dispatcher.remove(this);
    gate.awaitDeliveries(this::equals);
    if (!released.getAndSet(true)) {
      session.receivers.remove(this);
      bypass.close();
      source.close();
    }
  }
}
