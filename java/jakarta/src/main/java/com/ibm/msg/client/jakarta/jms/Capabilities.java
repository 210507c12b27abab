package com.ibm.msg.client.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_ASF;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_JMS2_API;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_JMS2_FUNCTION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_POINT_TO_POINT;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_PUBLISH_SUBSCRIBE;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_TRANSACTIONS_LOCAL;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_TRANSACTIONS_XA;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_USERNAME_PASSWORD;

import com.ibm.mq.jakarta.jms.MQRoot;
import java.util.Map;

/** The parts of JMS that emcue serves. */
final class Capabilities extends MQRoot implements JmsCapabilityContext {
  private static final long serialVersionUID = 1L;

  Capabilities() {
    super(
        Map.of(
            CAPABILITY_POINT_TO_POINT,
            true,
            CAPABILITY_PUBLISH_SUBSCRIBE,
            true,
            CAPABILITY_TRANSACTIONS_LOCAL,
            true,
            CAPABILITY_USERNAME_PASSWORD,
            true,
            CAPABILITY_JMS2_API,
            true,
            CAPABILITY_JMS2_FUNCTION,
            true,
            CAPABILITY_TRANSACTIONS_XA,
            false,
            CAPABILITY_ASF,
            false));
  }
}
