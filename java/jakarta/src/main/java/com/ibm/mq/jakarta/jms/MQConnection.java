package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.CLIENT_ID;

import com.ibm.msg.client.jakarta.jms.JmsConnection;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.session.Family;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Map;

/** A connection to a queue manager. Each of its sessions has an MQ connection of its own. */
public class MQConnection extends MQRoot implements JmsConnection {
  private static final long serialVersionUID = 1L;

  final transient Family family;

  /** Connects. The properties are the factory's, with every default. */
  MQConnection(Map<String, Object> properties, Settings settings) throws JMSException {
    super(properties);
    family = new Family(settings, this);
    putAll(family.identity());
  }

  @Override
  public Session createSession() throws JMSException {
    return createSession(Session.AUTO_ACKNOWLEDGE);
  }

  @Override
  public Session createSession(boolean transacted, int acknowledgeMode) throws JMSException {
    return createSession(mode(transacted, acknowledgeMode));
  }

  @Override
  public Session createSession(int sessionMode) throws JMSException {
    return new MQSession(this, sessionMode);
  }

  /** A program that passes 0 for a session that is not transacted means the default mode. */
  static int mode(boolean transacted, int acknowledgeMode) {
    if (transacted) {
      return Session.SESSION_TRANSACTED;
    }
    return acknowledgeMode == Session.SESSION_TRANSACTED
        ? Session.AUTO_ACKNOWLEDGE
        : acknowledgeMode;
  }

  @Override
  public String getClientID() throws JMSException {
    family.checkOpen();
    return family.clientID();
  }

  @Override
  public void setClientID(String clientID) throws JMSException {
    family.setClientID(clientID);
    put(CLIENT_ID, clientID);
    putAll(family.identity());
  }

  @Override
  public ConnectionMetaData getMetaData() throws JMSException {
    family.checkOpen();
    return new MQConnectionMetaData();
  }

  @Override
  public ExceptionListener getExceptionListener() throws JMSException {
    family.checkOpen();
    return family.exceptionListener();
  }

  @Override
  public void setExceptionListener(ExceptionListener listener) throws JMSException {
    family.setExceptionListener(listener);
  }

  @Override
  public void start() throws JMSException {
    family.start();
  }

  @Override
  public void stop() throws JMSException {
    family.stop();
  }

  @Override
  public void close() throws JMSException {
    family.close();
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Destination destination, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers();
  }

  @Override
  public ConnectionConsumer createSharedConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers();
  }

  @Override
  public ConnectionConsumer createDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers();
  }

  @Override
  public ConnectionConsumer createSharedDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers();
  }

  final JMSException noConnectionConsumers() throws JMSException {
    family.checkOpen();
    return Problem.NOT_SUPPORTED.exception(
        "Connection consumers are for application servers, and emcue has none."
            + " Give each of several sessions a consumer with a message listener.");
  }
}
