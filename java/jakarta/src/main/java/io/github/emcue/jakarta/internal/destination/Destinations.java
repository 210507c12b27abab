package io.github.emcue.jakarta.internal.destination;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.DESTINATION_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.TOPIC_PREFIX;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.mq.jakarta.jms.MQTopic;
import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;

/** Turns a URI, or any provider's destination, into one of IBM's classes. */
public final class Destinations {
  private Destinations() {}

  /** Returns a topic for a URI that starts with topic://, and otherwise a queue. */
  public static MQDestination parse(String uri) throws JMSException {
    return uri != null && uri.startsWith(TOPIC_PREFIX) ? new MQTopic(uri) : new MQQueue(uri);
  }

  /** Returns the destination itself or, if it is another provider's, one with its name. */
  public static MQDestination of(Destination destination) throws JMSException {
    if (destination instanceof MQDestination own) {
      if (own.get(DESTINATION_NAME) == null) {
        throw Problem.BAD_DESTINATION_NAME.exception("The destination has no name.");
      }
      return own;
    } else if (destination instanceof Queue queue) {
      return new MQQueue(queue.getQueueName());
    } else if (destination instanceof Topic topic) {
      return new MQTopic(topic.getTopicName());
    }
    throw Problem.NO_DESTINATION.exception(
        "The destination is " + (destination == null ? "null." : "neither a queue nor a topic."));
  }
}
