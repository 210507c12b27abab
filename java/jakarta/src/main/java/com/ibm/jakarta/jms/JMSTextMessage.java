package com.ibm.jakarta.jms;

import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Body;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;

/** A message whose body is a string. */
public class JMSTextMessage extends JMSMessage implements TextMessage {
  private static final long serialVersionUID = 1L;

  private Body text = new Body.Text(null);

  /** Makes an empty message, as a session does. */
  public JMSTextMessage() {}

  @Override
  public void setText(String text) throws JMSException {
    checkWritable();
    this.text = new Body.Text(text);
  }

  @Override
  public String getText() throws JMSException {
    if (text instanceof Body.UnreadableText unreadable) {
      throw Problem.UNMAPPABLE.exception(unreadable.why());
    }
    return ((Body.Text) text).text();
  }

  @Override
  protected Body body() {
    return text;
  }

  @Override
  protected void load(Body body) {
    text = body;
  }

  @Override
  protected void empty() {
    text = new Body.Text(null);
  }

  @Override
  protected Object wholeBody() throws JMSException {
    return getText();
  }
}
