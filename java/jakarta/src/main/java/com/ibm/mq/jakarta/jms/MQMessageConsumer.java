package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsMessageConsumer;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.session.Receiver;
import io.github.emcue.jakarta.internal.session.SessionCore;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Receives messages from a queue or a subscription. */
public class MQMessageConsumer extends MQRoot implements JmsMessageConsumer {
  private static final long serialVersionUID = 1L;

  /** A timeout that does not wait, since 0 waits for ever. */
  static final long NO_WAIT = -1;

  private final transient SessionCore session;
  private final transient Destination destination;
  private final transient Receiver receiver;
  private final String selector;

  MQMessageConsumer(
      SessionCore session, Destination destination, String selector, Receiver receiver) {
    this.session = session;
    this.destination = destination;
    this.receiver = receiver;
    this.selector = selector == null || selector.isEmpty() ? null : selector;
  }

  final void checkOpen() throws JMSException {
    session.checkOpen();
    if (receiver.isClosed()) {
      throw Problem.CONSUMER_CLOSED.exception("The consumer is closed.");
    }
  }

  public Destination getDestination() throws JMSException {
    checkOpen();
    return destination;
  }

  @Override
  public String getMessageSelector() throws JMSException {
    checkOpen();
    return selector;
  }

  @Override
  public MessageListener getMessageListener() throws JMSException {
    checkOpen();
    return receiver.listener();
  }

  @Override
  public void setMessageListener(MessageListener listener) throws JMSException {
    checkOpen();
    receiver.setListener(listener);
  }

  @Override
  public Message receive() throws JMSException {
    return receive(0);
  }

  @Override
  public Message receive(long timeout) throws JMSException {
    checkOpen();
    return receiver.receive(waitOf(timeout));
  }

  @Override
  public Message receiveNoWait() throws JMSException {
    return receive(NO_WAIT);
  }

  final <T> T receiveBody(Class<T> type, long timeout) throws JMSException {
    checkOpen();
    return receiver.receiveBody(type, waitOf(timeout));
  }

  private static long waitOf(long timeout) {
    return timeout == 0 ? Receiver.FOREVER : Math.max(timeout, 0);
  }

  @Override
  public void close() throws JMSException {
    receiver.close();
  }
}
