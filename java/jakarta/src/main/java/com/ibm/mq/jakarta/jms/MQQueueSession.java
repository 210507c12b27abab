package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsQueueSession;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;

/** A session of the API that is only for queues. */
public class MQQueueSession extends MQSession implements JmsQueueSession {
  private static final long serialVersionUID = 1L;

  MQQueueSession(MQConnection connection, int mode, Domain domain) throws JMSException {
    super(connection, mode, domain);
  }

  @Override
  public QueueReceiver createReceiver(Queue queue) throws JMSException {
    return createReceiver(queue, null);
  }

  @Override
  public QueueReceiver createReceiver(Queue queue, String selector) throws JMSException {
    core.checkOpen();
    return new MQQueueReceiver(core, queue, selector);
  }

  @Override
  public QueueSender createSender(Queue queue) throws JMSException {
    core.checkOpen();
    return new MQQueueSender(core, queue);
  }
}
