package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsMessageProducer;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.session.Sender;
import io.github.emcue.jakarta.internal.session.SessionCore;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** Sends messages to a queue or a topic. */
public class MQMessageProducer extends MQRoot implements JmsMessageProducer {
  private static final long serialVersionUID = 1L;

  private final transient SessionCore session;
  private final transient Destination destination;
  private final transient Sender sender;
  private final transient SendDefaults defaults = new SendDefaults();

  /** With no destination, each send names its own. */
  MQMessageProducer(SessionCore session, Destination destination) throws JMSException {
    this.session = session;
    this.destination = destination;
    this.sender = session.sender(destination == null ? null : Targets.of(destination));
  }

  private void checkOpen() throws JMSException {
    session.checkOpen();
    if (sender.isClosed()) {
      throw Problem.PRODUCER_CLOSED.exception("The producer is closed.");
    }
  }

  @Override
  public Destination getDestination() throws JMSException {
    checkOpen();
    return destination;
  }

  @Override
  public boolean getDisableMessageID() throws JMSException {
    checkOpen();
    return defaults.disableMessageID;
  }

  @Override
  public void setDisableMessageID(boolean value) throws JMSException {
    checkOpen();
    defaults.disableMessageID = value;
  }

  @Override
  public boolean getDisableMessageTimestamp() throws JMSException {
    checkOpen();
    return defaults.disableMessageTimestamp;
  }

  @Override
  public void setDisableMessageTimestamp(boolean value) throws JMSException {
    checkOpen();
    defaults.disableMessageTimestamp = value;
  }

  @Override
  public int getDeliveryMode() throws JMSException {
    checkOpen();
    return defaults.deliveryMode;
  }

  @Override
  public void setDeliveryMode(int value) throws JMSException {
    checkOpen();
    defaults.deliveryMode = SendDefaults.checkDeliveryMode(value);
  }

  @Override
  public int getPriority() throws JMSException {
    checkOpen();
    return defaults.priority;
  }

  @Override
  public void setPriority(int value) throws JMSException {
    checkOpen();
    defaults.priority = SendDefaults.checkPriority(value);
  }

  @Override
  public long getTimeToLive() throws JMSException {
    checkOpen();
    return defaults.timeToLive;
  }

  @Override
  public void setTimeToLive(long value) throws JMSException {
    checkOpen();
    defaults.timeToLive = value;
  }

  @Override
  public long getDeliveryDelay() throws JMSException {
    checkOpen();
    return defaults.deliveryDelay;
  }

  @Override
  public void setDeliveryDelay(long value) throws JMSException {
    checkOpen();
    defaults.deliveryDelay = value;
  }

  @Override
  public void send(Message message) throws JMSException {
    sender.send(ownTarget(), message, defaults.options());
  }

  @Override
  public void send(Message message, int deliveryMode, int priority, long timeToLive)
      throws JMSException {
    sender.send(ownTarget(), message, defaults.options(deliveryMode, priority, timeToLive));
  }

  @Override
  public void send(Message message, CompletionListener listener) throws JMSException {
    sender.send(ownTarget(), message, defaults.options(), listener);
  }

  @Override
  public void send(
      Message message, int deliveryMode, int priority, long timeToLive, CompletionListener listener)
      throws JMSException {
    sender.send(
        ownTarget(), message, defaults.options(deliveryMode, priority, timeToLive), listener);
  }

  @Override
  public void send(Destination destination, Message message) throws JMSException {
    sender.send(givenTarget(destination), message, defaults.options());
  }

  @Override
  public void send(
      Destination destination, Message message, int deliveryMode, int priority, long timeToLive)
      throws JMSException {
    sender.send(
        givenTarget(destination), message, defaults.options(deliveryMode, priority, timeToLive));
  }

  @Override
  public void send(Destination destination, Message message, CompletionListener listener)
      throws JMSException {
    sender.send(givenTarget(destination), message, defaults.options(), listener);
  }

  @Override
  public void send(
      Destination destination,
      Message message,
      int deliveryMode,
      int priority,
      long timeToLive,
      CompletionListener listener)
      throws JMSException {
    sender.send(
        givenTarget(destination),
        message,
        defaults.options(deliveryMode, priority, timeToLive),
        listener);
  }

  private MQDestination ownTarget() throws JMSException {
    checkOpen();
    if (destination == null) {
      throw new UnsupportedOperationException(
          "The producer was created with no destination, so each send must give one.");
    }
    return Targets.of(destination);
  }

  private MQDestination givenTarget(Destination given) throws JMSException {
    checkOpen();
    if (destination != null) {
      throw new UnsupportedOperationException(
          "The producer was created with a destination, so a send may not give one.");
    }
    return Targets.of(given);
  }

  @Override
  public void close() throws JMSException {
    sender.close();
  }
}
