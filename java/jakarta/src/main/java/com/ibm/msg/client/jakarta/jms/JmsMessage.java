package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** A message of this provider. */
public interface JmsMessage extends Message {
  /** Returns the message that this one wraps. emcue's wrap none, so each returns itself. */
  Message getDelegate();

  /** Takes the header fields and properties of another message, of any provider. */
  void updateFromMessage(Message message) throws JMSException;
}
