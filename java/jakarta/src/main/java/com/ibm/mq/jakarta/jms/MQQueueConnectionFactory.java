package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsQueueConnectionFactory;
import io.github.emcue.jakarta.internal.factory.ConnectionPlan;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import javax.naming.spi.ObjectFactory;

/** Makes connections for the queue interfaces of JMS 1.0. */
public class MQQueueConnectionFactory extends MQConnectionFactory
    implements JmsQueueConnectionFactory {
  private static final long serialVersionUID = 1L;

  public MQQueueConnectionFactory() {}

  @Override
  public QueueConnection createQueueConnection() throws JMSException {
    return createQueueConnection(null, null);
  }

  @Override
  public QueueConnection createQueueConnection(String user, String password) throws JMSException {
    return connect(ConnectionPlan.of(this, user, password));
  }

  @Override
  MQQueueConnection connect(ConnectionPlan plan) throws JMSException {
    return new MQQueueConnection(plan.properties(), plan.settings());
  }

  @Override
  Class<? extends ObjectFactory> objectFactory() {
    return MQQueueConnectionFactoryFactory.class;
  }
}
