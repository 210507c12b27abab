package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsQueueReceiver;
import io.github.emcue.jakarta.internal.session.SessionCore;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;

/** Receives messages from a queue. */
public class MQQueueReceiver extends MQMessageConsumer implements JmsQueueReceiver {
  private static final long serialVersionUID = 1L;

  MQQueueReceiver(SessionCore session, Queue queue, String selector) throws JMSException {
    super(session, queue, selector, session.receiver(Targets.toConsume(session, queue), selector));
  }

  @Override
  public Queue getQueue() throws JMSException {
    return (Queue) getDestination();
  }
}
