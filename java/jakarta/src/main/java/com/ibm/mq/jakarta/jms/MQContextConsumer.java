package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsConsumer;
import io.github.emcue.jakarta.internal.error.Errors;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** A JMSConsumer. */
final class MQContextConsumer extends MQRoot implements JmsConsumer {
  private static final long serialVersionUID = 1L;

  private final transient MQMessageConsumer consumer;

  MQContextConsumer(MQMessageConsumer consumer) {
    this.consumer = consumer;
  }

  @Override
  public String getMessageSelector() {
    return Errors.get(consumer::getMessageSelector);
  }

  @Override
  public MessageListener getMessageListener() {
    return Errors.get(consumer::getMessageListener);
  }

  @Override
  public void setMessageListener(MessageListener listener) {
    Errors.run(() -> consumer.setMessageListener(listener));
  }

  @Override
  public Message receive() {
    return receive(0);
  }

  @Override
  public Message receive(long timeout) {
    return Errors.get(() -> consumer.receive(timeout));
  }

  @Override
  public Message receiveNoWait() {
    return Errors.get(consumer::receiveNoWait);
  }

  @Override
  public <T> T receiveBody(Class<T> type) {
    return receiveBody(type, 0);
  }

  @Override
  public <T> T receiveBody(Class<T> type, long timeout) {
    return Errors.get(() -> consumer.receiveBody(type, timeout));
  }

  @Override
  public <T> T receiveBodyNoWait(Class<T> type) {
    return receiveBody(type, MQMessageConsumer.NO_WAIT);
  }

  @Override
  public void close() {
    Errors.run(consumer::close);
  }
}
