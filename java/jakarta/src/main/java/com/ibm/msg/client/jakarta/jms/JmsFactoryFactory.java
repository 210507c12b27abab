package com.ibm.msg.client.jakarta.jms;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.mq.jakarta.jms.MQConnectionMetaData;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.mq.jakarta.jms.MQQueueConnectionFactory;
import com.ibm.mq.jakarta.jms.MQTopic;
import com.ibm.mq.jakarta.jms.MQTopicConnectionFactory;
import com.ibm.mq.jakarta.jms.MQXAConnectionFactory;
import com.ibm.mq.jakarta.jms.MQXAQueueConnectionFactory;
import com.ibm.mq.jakarta.jms.MQXATopicConnectionFactory;
import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;

/** Makes connection factories and destinations without JNDI. */
public class JmsFactoryFactory {
  private static final JmsFactoryFactory INSTANCE = new JmsFactoryFactory();

  protected JmsFactoryFactory() {}

  public static JmsFactoryFactory getInstance() throws JMSException {
    return INSTANCE;
  }

  /** Takes either WMQ_PROVIDER or JAKARTA_WMQ_PROVIDER, in both namespaces. */
  public static JmsFactoryFactory getInstance(String provider) throws JMSException {
    if (!JmsConstants.WMQ_PROVIDER.equals(provider)
        && !JmsConstants.JAKARTA_WMQ_PROVIDER.equals(provider)) {
      throw Problem.UNKNOWN_PROVIDER.exception("There is no provider named '" + provider + "'.");
    }
    return INSTANCE;
  }

  public JmsConnectionFactory createConnectionFactory() throws JMSException {
    return new MQConnectionFactory();
  }

  public JmsQueueConnectionFactory createQueueConnectionFactory() throws JMSException {
    return new MQQueueConnectionFactory();
  }

  public JmsTopicConnectionFactory createTopicConnectionFactory() throws JMSException {
    return new MQTopicConnectionFactory();
  }

  public JmsXAConnectionFactory createXAConnectionFactory() throws JMSException {
    return new MQXAConnectionFactory();
  }

  public JmsXAQueueConnectionFactory createXAQueueConnectionFactory() throws JMSException {
    return new MQXAQueueConnectionFactory();
  }

  public JmsXATopicConnectionFactory createXATopicConnectionFactory() throws JMSException {
    return new MQXATopicConnectionFactory();
  }

  public JmsQueue createQueue(String nameOrUri) throws JMSException {
    return new MQQueue(nameOrUri);
  }

  public JmsTopic createTopic(String stringOrUri) throws JMSException {
    return new MQTopic(stringOrUri);
  }

  public JmsConnectionMetaData getMetaData() throws JMSException {
    return new MQConnectionMetaData();
  }

  public JmsCapabilityContext getCapabilities() throws JMSException {
    return new Capabilities();
  }
}
