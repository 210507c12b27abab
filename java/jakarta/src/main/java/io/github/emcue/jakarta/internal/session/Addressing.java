package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQOD_VERSION_4;
import static com.ibm.mq.constants.CMQC.MQOO_ALTERNATE_USER_AUTHORITY;
import static com.ibm.mq.constants.CMQC.MQOO_FAIL_IF_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQOT_TOPIC;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FIQ_NO;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.mq.jakarta.jms.MQTopic;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.OpenCall;
import jakarta.jms.JMSException;
import java.util.Objects;

/** Says how the queue manager is to find a JMS destination, and on what terms. */
final class Addressing {
  private Addressing() {}

  static OD of(MQDestination destination) throws JMSException {
    OD od;
    if (destination instanceof MQQueue queue) {
      od = queue(queue.getBaseQueueName());
      od.objectQMgrName = Objects.toString(queue.getBaseQueueManagerName(), "");
    } else {
      od = queue("");
      od.objectType = MQOT_TOPIC;
      od.objectString = name(destination);
    }
    od.alternateUserID = alternateUser(destination);
    return od;
  }

  static OD queue(String name) {
    OD od = new OD();
    od.version = MQOD_VERSION_4;
    od.objectName = name;
    return od;
  }

  /** Returns a queue's name or a topic's string. */
  static String name(MQDestination destination) {
    return destination instanceof MQQueue queue
        ? queue.getBaseQueueName()
        : ((MQTopic) destination).getBaseTopicName();
  }

  static String alternateUser(MQDestination destination) throws JMSException {
    return Objects.toString(destination.getAlternateUserId(), "").strip();
  }

  /** Returns the option for the alternate user, if there is one. */
  static int ifAlternateUser(MQDestination destination, int option) throws JMSException {
    return alternateUser(destination).isEmpty() ? 0 : option;
  }

  /** Returns the FAIL_IF_QUIESCING option, which has one value for every verb, if it is wanted. */
  static int quiescing(MQDestination destination) throws JMSException {
    return destination.getFailIfQuiesce() == WMQ_FIQ_NO ? 0 : MQOO_FAIL_IF_QUIESCING;
  }

  static OpenCall open(MQDestination destination, int access) throws JMSException {
    OpenCall open = new OpenCall();
    open.od = of(destination);
    open.options =
        access
            | quiescing(destination)
            | ifAlternateUser(destination, MQOO_ALTERNATE_USER_AUTHORITY);
    return open;
  }
}
