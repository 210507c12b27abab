package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsTopicPublisher;
import io.github.emcue.jakarta.internal.session.SessionCore;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Topic;

/** Publishes messages to a topic. */
public class MQTopicPublisher extends MQMessageProducer implements JmsTopicPublisher {
  private static final long serialVersionUID = 1L;

  MQTopicPublisher(SessionCore session, Topic topic) throws JMSException {
    super(session, topic);
  }

  @Override
  public Topic getTopic() throws JMSException {
    return (Topic) getDestination();
  }

  @Override
  public void publish(Message message) throws JMSException {
    send(message);
  }

  @Override
  public void publish(Message message, int deliveryMode, int priority, long timeToLive)
      throws JMSException {
    send(message, deliveryMode, priority, timeToLive);
  }

  @Override
  public void publish(Topic topic, Message message) throws JMSException {
    send(topic, message);
  }

  @Override
  public void publish(Topic topic, Message message, int deliveryMode, int priority, long timeToLive)
      throws JMSException {
    send(topic, message, deliveryMode, priority, timeToLive);
  }
}
