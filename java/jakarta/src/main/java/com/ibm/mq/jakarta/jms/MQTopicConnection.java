package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsTopicConnection;
import io.github.emcue.internal.connect.Settings;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import java.util.Map;

/** A connection of the API that is only for topics. */
public class MQTopicConnection extends MQConnection implements JmsTopicConnection {
  private static final long serialVersionUID = 1L;

  MQTopicConnection(Map<String, Object> properties, Settings settings) throws JMSException {
    super(properties, settings);
  }

  @Override
  public TopicSession createTopicSession(boolean transacted, int acknowledgeMode)
      throws JMSException {
    return new MQTopicSession(this, mode(transacted, acknowledgeMode), Domain.TOPICS);
  }

  /** Returns a session that is not kept to topics, though programs may cast it. */
  @Override
  public Session createSession(int sessionMode) throws JMSException {
    return new MQTopicSession(this, sessionMode, Domain.BOTH);
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Topic destination, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers();
  }
}
