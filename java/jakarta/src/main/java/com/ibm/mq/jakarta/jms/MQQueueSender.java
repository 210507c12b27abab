package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsQueueSender;
import io.github.emcue.jakarta.internal.session.SessionCore;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;

/** Sends messages to a queue. */
public class MQQueueSender extends MQMessageProducer implements JmsQueueSender {
  private static final long serialVersionUID = 1L;

  MQQueueSender(SessionCore session, Queue queue) throws JMSException {
    super(session, queue);
  }

  @Override
  public Queue getQueue() throws JMSException {
    return (Queue) getDestination();
  }

  @Override
  public void send(Queue queue, Message message) throws JMSException {
    send((Destination) queue, message);
  }

  @Override
  public void send(Queue queue, Message message, int deliveryMode, int priority, long timeToLive)
      throws JMSException {
    send((Destination) queue, message, deliveryMode, priority, timeToLive);
  }
}
