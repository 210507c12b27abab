package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQCO_NONE;
import static com.ibm.mq.constants.CMQC.MQHO_NONE;
import static com.ibm.mq.constants.CMQC.MQSO_ALTERNATE_USER_AUTHORITY;
import static com.ibm.mq.constants.CMQC.MQSO_CREATE;
import static com.ibm.mq.constants.CMQC.MQSO_DURABLE;
import static com.ibm.mq.constants.CMQC.MQSO_MANAGED;
import static com.ibm.mq.constants.CMQC.MQSO_NON_DURABLE;

import com.ibm.mq.jakarta.jms.MQDestination;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SD;
import io.github.emcue.internal.protocol.SubscribeCall;
import io.github.emcue.jakarta.internal.error.Action;
import io.github.emcue.jakarta.internal.mapping.Mapping;
import jakarta.jms.JMSException;
import java.util.Objects;

/**
 * The open queue from which a consumer gets, which for a topic is its subscription's own.
 *
 * @param subscription is the Hsub, or MQHO_NONE for a queue
 */
record Source(
    SharedLink link, MQDestination destination, String selector, int handle, int subscription) {

  static Source open(SharedLink link, MQDestination queue, String selector, int access)
      throws JMSException {
    OpenCall open = Addressing.open(queue, access);
    open.od.selectionString = selector;
    Result result = link.call(open);
    if (result.failed()) {
      throw Action.OPEN_QUEUE.failed(Addressing.name(queue), result);
    }
    return new Source(link, queue, selector, open.handle, MQHO_NONE);
  }

  /**
   * Subscribes to a topic.
   *
   * @param options are more MQSO options
   */
  static Source subscribe(
      SharedLink link, MQDestination topic, String selector, Subscription how, int options)
      throws JMSException {
    SubscribeCall call = new SubscribeCall();
    SD sd = call.sd;
    sd.options =
        options
            | MQSO_CREATE
            | MQSO_MANAGED
            | (how.durable() ? MQSO_DURABLE : MQSO_NON_DURABLE)
            | Addressing.quiescing(topic)
            | Addressing.ifAlternateUser(topic, MQSO_ALTERNATE_USER_AUTHORITY);
    sd.alternateUserID = Addressing.alternateUser(topic);
    sd.objectString = Addressing.name(topic);
    sd.selectionString = selector;
    sd.jMSName = Objects.toString(how.name(), "");
    sd.shared = how.shared();
    sd.noLocal = how.noLocal();
    Result result = link.call(call);
    if (result.failed()) {
      throw Action.SUBSCRIBE.failed(Addressing.name(topic), result);
    }
    return new Source(link, topic, selector, call.destination, call.subscription);
  }

  boolean isSubscription() {
    return subscription != MQHO_NONE;
  }

  /** Returns a get from this queue, with more options. */
  GetCall get(Mapping mapping, int options) throws JMSException {
    GetCall get = mapping.get(destination);
    get.handle = handle;
    get.gmo.options |= options | Addressing.quiescing(destination);
    return get;
  }

  JMSException failure(Result result) {
    return Action.GET.failed(Addressing.name(destination), result);
  }

  void close() throws JMSException {
    Result ended = isSubscription() ? link.close(subscription, MQCO_NONE) : Result.OK;
    Result closed = link.close(handle, MQCO_NONE);
    if (ended.failed() || closed.failed()) {
      throw Action.CLOSE.failed(Addressing.name(destination), ended.failed() ? ended : closed);
    }
  }
}
