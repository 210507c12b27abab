package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQCO_NONE;
import static com.ibm.mq.constants.CMQC.MQHO_NONE;
import static com.ibm.mq.constants.CMQC.MQOO_OUTPUT;
import static com.ibm.mq.constants.CMQC.MQPMO_ALTERNATE_USER_AUTHORITY;
import static com.ibm.mq.constants.CMQC.MQPMO_ASYNC_RESPONSE;
import static com.ibm.mq.constants.CMQC.MQPMO_RESPONSE_AS_Q_DEF;
import static com.ibm.mq.constants.CMQC.MQPMO_SYNC_RESPONSE;
import static com.ibm.mq.constants.CMQC.MQRC_ALIAS_BASE_Q_TYPE_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static com.ibm.mq.constants.CMQC.MQRC_Q_TYPE_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_TOPIC_STRING_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_ALIAS_BASE_Q;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_OBJECT_NAME;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_OBJECT_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_REMOTE_Q_MGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUT_ASYNC_ALLOWED_DISABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUT_ASYNC_ALLOWED_ENABLED;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQQueue;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.error.Action;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.mapping.Mapping;
import io.github.emcue.jakarta.internal.mapping.Outgoing;
import io.github.emcue.jakarta.internal.mapping.SendOptions;
import jakarta.jms.CompletionListener;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Puts one producer's messages. A producer with no destination of its own uses MQPUT1. */
public final class Sender {
  /** The reasons for which an MQPUT1 fails in its open. */
  private static final Set<Integer> OPEN_REASONS =
      Set.of(
          MQRC_ALIAS_BASE_Q_TYPE_ERROR,
          MQRC_NOT_AUTHORIZED,
          MQRC_Q_TYPE_ERROR,
          MQRC_TOPIC_STRING_ERROR,
          MQRC_UNKNOWN_ALIAS_BASE_Q,
          MQRC_UNKNOWN_OBJECT_NAME,
          MQRC_UNKNOWN_OBJECT_Q_MGR,
          MQRC_UNKNOWN_REMOTE_Q_MGR);

  private final SessionCore session;
  private final int handle;
  private final String name;
  private final AtomicBoolean closed = new AtomicBoolean();

  /**
   * @param destination is null if each send names its own
   */
  Sender(SessionCore session, MQDestination destination) throws JMSException {
    this.session = session;
    if (destination == null) {
      handle = MQHO_NONE;
      name = "";
      return;
    }
    name = Addressing.name(destination);
    OpenCall open = Addressing.open(destination, MQOO_OUTPUT | Mapping.openOptions(destination));
    Result result = session.link.call(open);
    if (result.failed()) {
      throw openFailure(destination, result);
    }
    handle = open.handle;
  }

  public boolean isClosed() {
    return closed.get() || session.isClosed();
  }

  public void send(MQDestination destination, Message message, SendOptions options)
      throws JMSException {
    Outgoing outgoing = prepare(destination, message, options);
    int response = responseOption(destination);
    outgoing.put().pmo.options |= response;
    put(destination, outgoing);
    if (response != MQPMO_SYNC_RESPONSE) {
      session.asyncPuts.noteSend();
    }
  }

  /**
   * Sends on the caller's thread, which keeps the order of messages, and tells the listener on
   * another. It throws only for what is wrong with the arguments.
   */
  public void send(
      MQDestination destination, Message message, SendOptions options, CompletionListener listener)
      throws JMSException {
    if (listener == null) {
      throw new IllegalArgumentException("The completion listener is null.");
    }
    session.completions.awaitRoom();
    Outgoing outgoing = prepare(destination, message, options);
    outgoing.put().pmo.options |= MQPMO_SYNC_RESPONSE;
    // Keeping the turn until the callback is queued means that a close cannot miss it.
    session.link.lock();
    try {
      put(destination, outgoing);
      session.completions.add(() -> listener.onCompletion(message));
    } catch (InvalidDestinationException e) {
      throw e;
    } catch (JMSException e) {
      session.checkOpen();
      session.completions.add(() -> listener.onException(message, e));
    } finally {
      session.link.unlock();
    }
  }

  public static void checkMessage(Message message) throws JMSException {
    if (message == null) {
      throw Problem.BAD_MESSAGE.exception("The message is null.");
    }
  }

  private Outgoing prepare(MQDestination destination, Message message, SendOptions options)
      throws JMSException {
    checkMessage(message);
    if (options.deliveryDelay() > 0) {
      session.family.require(Protocol.CAPABILITY_DELIVERY_DELAY, "delivery delay");
    }
    Outgoing outgoing = session.family.mapping().outgoing(message, destination, options);
    PutCall put = outgoing.put();
    put.handle = handle;
    put.pmo.options |= Addressing.quiescing(destination);
    if (handle == MQHO_NONE) {
      put.od = Addressing.of(destination);
      put.pmo.options |= Addressing.ifAlternateUser(destination, MQPMO_ALTERNATE_USER_AUTHORITY);
    }
    return outgoing;
  }

  private static int responseOption(MQDestination destination) throws JMSException {
    return switch (destination.getPutAsyncAllowed()) {
      case WMQ_PUT_ASYNC_ALLOWED_ENABLED -> MQPMO_ASYNC_RESPONSE;
      case WMQ_PUT_ASYNC_ALLOWED_DISABLED -> MQPMO_SYNC_RESPONSE;
      default -> MQPMO_RESPONSE_AS_Q_DEF;
    };
  }

  private void put(MQDestination destination, Outgoing outgoing) throws JMSException {
    Result result = session.unit.put(outgoing.put());
    if (!result.failed()) {
      outgoing.sent();
      return;
    }
    // Another thread's close must not look like a broken connection.
    session.checkOpen();
    if (handle == MQHO_NONE && OPEN_REASONS.contains(result.reason())) {
      throw openFailure(destination, result);
    }
    Action action = destination instanceof MQQueue ? Action.PUT : Action.PUBLISH;
    throw action.failed(Addressing.name(destination), result);
  }

  private static JMSException openFailure(MQDestination destination, Result result) {
    Action action = destination instanceof MQQueue ? Action.OPEN_QUEUE : Action.OPEN_TOPIC;
    return action.failed(Addressing.name(destination), result);
  }

  /** Waits for the completion listeners, and then closes the destination. */
  public void close() throws JMSException {
    if (isClosed()) {
      return;
    }
    session.refuseCompletionListener("close its own producer");
    session.completions.drain();
    if (!closed.getAndSet(true) && handle != MQHO_NONE) {
      Result result = session.link.close(handle, MQCO_NONE);
      if (result.failed()) {
        throw Action.CLOSE.failed(name, result);
      }
    }
  }
}
