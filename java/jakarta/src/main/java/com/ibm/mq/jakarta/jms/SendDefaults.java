package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.DELIVERY_MODE;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.PRIORITY;

import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.mapping.SendOptions;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** A producer's options, for the sends that do not give their own. */
final class SendDefaults {
  private static final int MAX_PRIORITY = 9;

  volatile boolean disableMessageID;
  volatile boolean disableMessageTimestamp;
  volatile int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
  volatile int priority = Message.DEFAULT_PRIORITY;
  volatile long timeToLive = Message.DEFAULT_TIME_TO_LIVE;
  volatile long deliveryDelay = Message.DEFAULT_DELIVERY_DELAY;

  static int checkDeliveryMode(int mode) throws JMSException {
    if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
      throw Problem.BAD_VALUE.notAllowed(DELIVERY_MODE, mode, "PERSISTENT or NON_PERSISTENT");
    }
    return mode;
  }

  static int checkPriority(int priority) throws JMSException {
    if (priority < 0 || priority > MAX_PRIORITY) {
      throw Problem.BAD_VALUE.notAllowed(PRIORITY, priority, "from 0 to " + MAX_PRIORITY);
    }
    return priority;
  }

  SendOptions options() throws JMSException {
    return options(deliveryMode, priority, timeToLive);
  }

  /** A negative time counts as none, which is what frameworks mean by it. */
  SendOptions options(int deliveryMode, int priority, long timeToLive) throws JMSException {
    return new SendOptions(
        checkDeliveryMode(deliveryMode),
        checkPriority(priority),
        Math.max(timeToLive, 0),
        Math.max(deliveryDelay, 0),
        disableMessageID,
        disableMessageTimestamp);
  }
}
