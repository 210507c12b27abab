package com.ibm.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsMessage;
import io.github.emcue.jakarta.internal.message.AbstractMessage;
import io.github.emcue.jakarta.internal.message.Body;
import io.github.emcue.jakarta.internal.message.Messages;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** A message with no body, and the superclass of the others. */
public class JMSMessage extends AbstractMessage implements JmsMessage {
  private static final long serialVersionUID = 1L;

  /** Makes an empty message, as a session does. */
  public JMSMessage() {}

  @Override
  public Message getDelegate() {
    return this;
  }

  @Override
  public void updateFromMessage(Message message) throws JMSException {
    Messages.copyFields(message, this);
  }

  @Override
  protected Body body() {
    return new Body.None();
  }

  @Override
  protected void load(Body body) {
    // There is no body to hold.
  }

  @Override
  protected void empty() {
    // There is no body to empty.
  }

  @Override
  protected Object wholeBody() throws JMSException {
    return null;
  }
}
