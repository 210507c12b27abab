package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.protocol.RequestPublicationsCall;

/** The handle of a subscription, which {@link MQTopic#getSubscriptionReference} gives. */
public class MQSubscription extends MQManagedObject {
  MQSubscription(MQQueueManager qMgr, String subscriptionName, int handle) {
    connectionReference = qMgr;
    name = subscriptionName;
    adopt(handle);
  }

  /** Asks for the topic's retained publications, and returns how many were sent. */
  public int requestPublicationUpdate(int options) throws MQException {
    RequestPublicationsCall call = new RequestPublicationsCall();
    call.subscription = handle();
    call.action = CMQC.MQSR_ACTION_PUBLICATION;
    call.options = options;
    connection().call(call, this);
    return call.numPubs;
  }
}
