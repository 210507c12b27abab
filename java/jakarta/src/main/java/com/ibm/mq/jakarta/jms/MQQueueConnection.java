package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsQueueConnection;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Map;

/** A connection of the API that is only for queues. */
public class MQQueueConnection extends MQConnection implements JmsQueueConnection {
  private static final long serialVersionUID = 1L;

  MQQueueConnection(Map<String, Object> properties, Settings settings) throws JMSException {
    super(properties, settings);
  }

  @Override
  public QueueSession createQueueSession(boolean transacted, int acknowledgeMode)
      throws JMSException {
    return new MQQueueSession(this, mode(transacted, acknowledgeMode), Domain.QUEUES);
  }

  /** Returns a session that is not kept to queues, though programs may cast it. */
  @Override
  public Session createSession(int sessionMode) throws JMSException {
    return new MQQueueSession(this, sessionMode, Domain.BOTH);
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Queue destination, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers();
  }

  @Override
  public ConnectionConsumer createSharedConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noTopics();
  }

  @Override
  public ConnectionConsumer createDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noTopics();
  }

  @Override
  public ConnectionConsumer createSharedDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noTopics();
  }

  private static JMSException noTopics() {
    return Problem.ILLEGAL_STATE.exception("A QueueConnection cannot consume from a topic.");
  }
}
