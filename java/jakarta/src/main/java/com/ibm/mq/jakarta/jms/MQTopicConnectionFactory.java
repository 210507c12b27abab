package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsTopicConnectionFactory;
import io.github.emcue.jakarta.internal.factory.ConnectionPlan;
import jakarta.jms.JMSException;
import jakarta.jms.TopicConnection;
import javax.naming.spi.ObjectFactory;

/** Makes connections for the topic interfaces of JMS 1.0. */
public class MQTopicConnectionFactory extends MQConnectionFactory
    implements JmsTopicConnectionFactory {
  private static final long serialVersionUID = 1L;

  public MQTopicConnectionFactory() {}

  @Override
  public TopicConnection createTopicConnection() throws JMSException {
    return createTopicConnection(null, null);
  }

  @Override
  public TopicConnection createTopicConnection(String user, String password) throws JMSException {
    return connect(ConnectionPlan.of(this, user, password));
  }

  @Override
  MQTopicConnection connect(ConnectionPlan plan) throws JMSException {
    return new MQTopicConnection(plan.properties(), plan.settings());
  }

  @Override
  Class<? extends ObjectFactory> objectFactory() {
    return MQTopicConnectionFactoryFactory.class;
  }
}
