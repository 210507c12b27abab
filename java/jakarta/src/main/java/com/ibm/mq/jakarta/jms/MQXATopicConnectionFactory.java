package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsXATopicConnectionFactory;
import io.github.emcue.jakarta.internal.error.Errors;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XATopicConnection;
import javax.naming.spi.ObjectFactory;

/** Makes ordinary connections as its superclass does, and refuses to make XA ones. */
public class MQXATopicConnectionFactory extends MQTopicConnectionFactory
    implements JmsXATopicConnectionFactory {
  private static final long serialVersionUID = 1L;

  public MQXATopicConnectionFactory() {}

  @Override
  public XAConnection createXAConnection() throws JMSException {
    throw Xa.refusal();
  }

  @Override
  public XAConnection createXAConnection(String user, String password) throws JMSException {
    throw Xa.refusal();
  }

  @Override
  public XATopicConnection createXATopicConnection() throws JMSException {
    throw Xa.refusal();
  }

  @Override
  public XATopicConnection createXATopicConnection(String user, String password)
      throws JMSException {
    throw Xa.refusal();
  }

  @Override
  public XAJMSContext createXAContext() {
    throw Errors.unchecked(Xa.refusal());
  }

  @Override
  public XAJMSContext createXAContext(String user, String password) {
    throw Errors.unchecked(Xa.refusal());
  }

  @Override
  Class<? extends ObjectFactory> objectFactory() {
    return MQXATopicConnectionFactoryFactory.class;
  }
}
