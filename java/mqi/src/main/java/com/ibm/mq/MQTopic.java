package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.SD;
import io.github.emcue.internal.protocol.SubscribeCall;
import java.util.Hashtable;
import java.util.Objects;

/**
 * A topic that is open for publishing, or a subscription to one. The topic name is a topic string,
 * and follows that of the topic object. A subscription with no destination has a managed queue.
 */
public class MQTopic extends MQDestination {
  private static final int SUBSCRIPTION_CLOSE_OPTIONS = CMQC.MQCO_KEEP_SUB | CMQC.MQCO_REMOVE_SUB;

  private MQSubscription subscription;
  private MQDestination unmanaged;

  public MQTopic(MQQueueManager qMgr, String topicName, String topicObject, int openAs, int options)
      throws MQException {
    this(qMgr, topicName, topicObject, openAs, options, null);
  }

  public MQTopic(
      MQQueueManager qMgr,
      String topicName,
      String topicObject,
      int openAs,
      int options,
      String alternateUserId)
      throws MQException {
    switch (openAs) {
      case CMQC.MQTOPIC_OPEN_AS_SUBSCRIPTION ->
          subscribe(qMgr, subscriptionDescriptor(topicName, topicObject, options, alternateUserId));
      case CMQC.MQTOPIC_OPEN_AS_PUBLICATION -> {
        OD od = descriptor(CMQC.MQOT_TOPIC, topicObject, "", alternateUserId);
        od.objectString = Objects.toString(topicName, "");
        open(qMgr, od, options);
        name = od.objectString.isEmpty() ? od.objectName : od.objectString;
      }
      default ->
          throw MQExceptions.failure(
              CMQC.MQRC_OPTIONS_ERROR,
              "openAs must be MQTOPIC_OPEN_AS_PUBLICATION or MQTOPIC_OPEN_AS_SUBSCRIPTION",
              qMgr);
    }
  }

  public MQTopic(
      MQQueueManager qMgr,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName)
      throws MQException {
    this(qMgr, null, topicName, topicObject, options, alternateUserId, subscriptionName, null);
  }

  public MQTopic(
      MQQueueManager qMgr,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName,
      Hashtable<?, ?> parameters)
      throws MQException {
    this(
        qMgr, null, topicName, topicObject, options, alternateUserId, subscriptionName, parameters);
  }

  public MQTopic(
      MQQueueManager qMgr,
      MQDestination destination,
      String topicName,
      String topicObject,
      int options)
      throws MQException {
    this(qMgr, destination, topicName, topicObject, options, null, null, null);
  }

  public MQTopic(
      MQQueueManager qMgr,
      MQDestination destination,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId)
      throws MQException {
    this(qMgr, destination, topicName, topicObject, options, alternateUserId, null, null);
  }

  public MQTopic(
      MQQueueManager qMgr,
      MQDestination destination,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName)
      throws MQException {
    this(
        qMgr,
        destination,
        topicName,
        topicObject,
        options,
        alternateUserId,
        subscriptionName,
        null);
  }

  /** Subscribes. The parameters have MQSUB_PROP keys, and are given the subscription's values. */
  public MQTopic(
      MQQueueManager qMgr,
      MQDestination destination,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName,
      Hashtable<?, ?> parameters)
      throws MQException {
    SD sd = subscriptionDescriptor(topicName, topicObject, options, alternateUserId);
    sd.subName = Objects.toString(subscriptionName, "");
    unmanaged = destination;
    if (parameters == null) {
      subscribe(qMgr, sd);
    } else {
      SubscriptionParameters.read(parameters, sd);
      SubscriptionParameters.write(subscribe(qMgr, sd), parameters);
    }
  }

  public boolean isSubscribed() {
    return subscription != null && subscription.isOpen();
  }

  public boolean isDurable() {
    return subscription != null && (openOptions & CMQC.MQSO_DURABLE) != 0;
  }

  public boolean isManaged() {
    return subscription != null && unmanaged == null;
  }

  public MQSubscription getSubscriptionReference() {
    return subscription;
  }

  public MQDestination getUnmanagedDestinationReference() {
    return unmanaged;
  }

  /** Closes the subscription too. A durable one stays, unless either has MQCO_REMOVE_SUB. */
  @Override
  public void close() throws MQException {
    if (subscription != null) {
      subscription.closeOptions |= closeOptions & SUBSCRIPTION_CLOSE_OPTIONS;
      subscription.close();
      closeOptions &= ~SUBSCRIPTION_CLOSE_OPTIONS;
    }
    if (unmanaged == null) {
      super.close();
    } else {
      forget();
    }
  }

  @Override
  final int handle() throws MQException {
    return isOpen && unmanaged != null ? unmanaged.handle() : super.handle();
  }

  private static SD subscriptionDescriptor(
      String topicName, String topicObject, int options, String alternateUserId) {
    SD sd = new SD();
    sd.objectString = Objects.toString(topicName, "");
    sd.objectName = DescriptorText.name(topicObject);
    sd.options = options;
    sd.alternateUserID = DescriptorText.name(alternateUserId);
    return sd;
  }

  private SD subscribe(MQQueueManager qMgr, SD sd) throws MQException {
    connectionReference = qMgr;
    checkLength(sd.objectString, CMQC.MQRC_OBJECT_STRING_ERROR);
    checkLength(sd.subName, CMQC.MQRC_SUB_NAME_ERROR);
    checkLength(sd.subUserData, CMQC.MQRC_SUB_USER_DATA_ERROR);
    SubscribeCall call = new SubscribeCall();
    call.sd = sd;
    if (unmanaged == null) {
      sd.options |= CMQC.MQSO_MANAGED;
    } else {
      call.destination = handleOf(unmanaged, CMQC.MQRC_HOBJ_ERROR);
    }
    name = sd.objectString.isEmpty() ? sd.objectName : sd.objectString;
    alternateUserId = sd.alternateUserID;
    connection().call(call, this);
    openOptions = call.sd.options;
    resolved.resObjectString = call.sd.resObjectString;
    resolved.resolvedType = CMQC.MQOT_TOPIC;
    subscription = new MQSubscription(qMgr, call.sd.subName, call.subscription);
    adopt(unmanaged == null ? call.destination : CMQC.MQHO_NONE);
    return call.sd;
  }
}
