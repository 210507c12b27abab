package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQCO_REMOVE_SUB;
import static com.ibm.mq.constants.CMQC.MQRC_HOBJ_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_NO_SUBSCRIPTION;
import static com.ibm.mq.constants.CMQC.MQSO_ALTER;
import static com.ibm.mq.constants.CMQC.MQSO_ALTERNATE_USER_AUTHORITY;
import static com.ibm.mq.constants.CMQC.MQSO_CREATE;
import static com.ibm.mq.constants.CMQC.MQSO_DURABLE;
import static com.ibm.mq.constants.CMQC.MQSO_FAIL_IF_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQSO_MANAGED;
import static com.ibm.mq.constants.CMQC.MQSO_NEW_PUBLICATIONS_ONLY;
import static com.ibm.mq.constants.CMQC.MQSO_PUBLICATIONS_ON_REQUEST;
import static com.ibm.mq.constants.CMQC.MQSO_RESUME;
import static com.ibm.mq.constants.CMQC.MQSO_SET_CORREL_ID;
import static com.ibm.mq.constants.CMQC.MQSO_WILDCARD_CHAR;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.Descriptors;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SD;
import io.github.emcue.internal.protocol.SubscribeCall;
import java.util.List;

/** How to resume a subscription, or make it again. */
final class Subscription {
  private static final int EXPIRY_UNIT_MILLIS = 100;

  final Handle own;

  /** The queue that the program gave, or else that it was given. It is null if there is neither. */
  final Handle queue;

  private final boolean queueWasProvided;
  private final String topic;
  private final long made = System.nanoTime();

  /** It is as the call returned it, or for a named JMS subscription as the call sent it. */
  private SD sd;

  /** Takes the descriptor as it was before a call, and the call once it has succeeded. */
  Subscription(SD asked, SubscribeCall call, Handle provided) {
    sd = Descriptors.copy(asked.jMSName.isEmpty() ? call.sd : asked);
    topic = call.sd.resObjectString;
    own = new Handle(call.subscription, this);
    queueWasProvided = provided != null;
    queue =
        queueWasProvided || call.destination == 0 ? provided : new Handle(call.destination, this);
  }

  String topic() {
    return topic;
  }

  private boolean has(int option) {
    return (sd.options & option) != 0;
  }

  void closed(int options) {
    if (!has(MQSO_DURABLE) || (options & MQCO_REMOVE_SUB) != 0 || !sd.jMSName.isEmpty()) {
      keepOnlyItsQueue();
    }
  }

  /**
   * The handle of a managed queue may outlive its subscription. A subscription that is sent
   * nothing, and is closed at once, is the way to get such a handle again.
   */
  private void keepOnlyItsQueue() {
    if (has(MQSO_MANAGED)) {
      SD silent = new SD();
      silent.options = sd.options & (MQSO_WILDCARD_CHAR | MQSO_ALTERNATE_USER_AUTHORITY);
      silent.options |= MQSO_MANAGED | MQSO_PUBLICATIONS_ON_REQUEST;
      silent.alternateUserID = sd.alternateUserID;
      silent.objectString = topic;
      silent.subCorrelID = sd.subCorrelID;
      sd = silent;
    }
  }

  private SD descriptor() {
    SD again = Descriptors.copy(sd);
    again.options &= ~MQSO_FAIL_IF_QUIESCING;
    if (!sd.jMSName.isEmpty()) {
      return again;
    }
    if (has(MQSO_DURABLE)) {
      again.options &= MQSO_DURABLE | MQSO_MANAGED | MQSO_ALTERNATE_USER_AUTHORITY;
      again.options |= MQSO_RESUME;
      return again;
    }
    again.options &= ~(MQSO_RESUME | MQSO_ALTER);
    again.options |= MQSO_CREATE | MQSO_SET_CORREL_ID;
    if (!has(MQSO_PUBLICATIONS_ON_REQUEST)) {
      again.options |= MQSO_NEW_PUBLICATIONS_ONLY;
    }
    if (sd.subExpiry > 0) {
      long age = NANOSECONDS.toMillis(System.nanoTime() - made) / EXPIRY_UNIT_MILLIS;
      again.subExpiry = (int) Math.max(1, sd.subExpiry - age);
    }
    return again;
  }

  /** Makes all the subscription's handles, and closes those that the program had closed. */
  Result restore(Link link) {
    SubscribeCall call = new SubscribeCall();
    call.sd = descriptor();
    if (queueWasProvided) {
      Result reopened = queue.closed ? reopenQueue(link) : Result.OK;
      if (reopened.failed()) {
        return reopened;
      }
      call.destination = queue.remote;
    }
    Result result = link.call(call);
    if (result.reason() == MQRC_NO_SUBSCRIPTION
        && own.closed
        && has(MQSO_MANAGED)
        && has(MQSO_DURABLE)) {
      keepOnlyItsQueue();
      return restore(link);
    }
    if (result.failed()) {
      return result;
    }
    own.remote = call.subscription;
    if (queue != null && !queueWasProvided) {
      queue.remote = call.destination;
    }
    for (Handle handle : queue == null ? List.of(own) : List.of(own, queue)) {
      if (handle.closed && !result.failed()) {
        CloseCall close = new CloseCall();
        close.handle = handle.remote;
        result = link.call(close);
      }
    }
    return result;
  }

  private Result reopenQueue(Link link) {
    return queue.subscription == null
        ? queue.reopen(link)
        : Result.fail(MQRC_HOBJ_ERROR, "its queue came from another subscription, and is closed");
  }
}
