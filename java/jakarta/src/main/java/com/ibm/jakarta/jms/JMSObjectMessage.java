package com.ibm.jakarta.jms;

import io.github.emcue.jakarta.internal.message.Body;
import io.github.emcue.jakarta.internal.message.Serialization;
import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;

/** A message whose body is a serialized object. Each getObject makes a new copy of it. */
public class JMSObjectMessage extends JMSMessage implements ObjectMessage {
  private static final long serialVersionUID = 1L;

  private byte[] serialized = new byte[0];

  /** Makes an empty message, as a session does. */
  public JMSObjectMessage() {}

  @Override
  public void setObject(Serializable object) throws JMSException {
    checkWritable();
    serialized = object == null ? new byte[0] : Serialization.write(object);
  }

  @Override
  public Serializable getObject() throws JMSException {
    return serialized.length == 0 ? null : Serialization.read(serialized);
  }

  @Override
  protected Body body() {
    return new Body.Serialized(serialized);
  }

  @Override
  protected void load(Body body) {
    serialized = ((Body.Serialized) body).data();
  }

  @Override
  protected void empty() {
    serialized = new byte[0];
  }

  @Override
  protected Object wholeBody() throws JMSException {
    return getObject();
  }
}
