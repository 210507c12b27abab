package io.github.emcue.jakarta.internal.message;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Enumeration;
import java.util.Map;

/** Gives the mapping the access to messages that programs must not have. */
public final class Messages {
  private Messages() {}

  /** Returns a message's own properties, which can be changed even if they are read-only. */
  public static Map<String, Object> properties(AbstractMessage message) {
    return message.properties;
  }

  /** Returns a message's body. */
  public static Body body(AbstractMessage message) {
    return message.body();
  }

  /** Makes a new message a received one, with a body of its own kind. */
  public static void receive(AbstractMessage message, Body body, Acknowledger acknowledger) {
    message.load(body);
    message.bodyReadOnly = true;
    message.propertiesReadOnly = true;
    message.acknowledger = acknowledger;
  }

  /** Copies the header fields and properties of any provider's message. */
  public static void copyFields(Message from, AbstractMessage to) throws JMSException {
    to.setJMSMessageID(from.getJMSMessageID());
    to.setJMSTimestamp(from.getJMSTimestamp());
    to.setJMSDestination(from.getJMSDestination());
    to.setJMSDeliveryMode(from.getJMSDeliveryMode());
    to.setJMSRedelivered(from.getJMSRedelivered());
    to.setJMSExpiration(from.getJMSExpiration());
    to.setJMSDeliveryTime(from.getJMSDeliveryTime());
    to.setJMSPriority(from.getJMSPriority());
    copyProgramsFields(from, to);
  }

  /** Copies the properties, and the header fields that a send does not set. */
  public static void copyProgramsFields(Message from, AbstractMessage to) throws JMSException {
    to.setJMSCorrelationID(from.getJMSCorrelationID());
    to.setJMSReplyTo(from.getJMSReplyTo());
    to.setJMSType(from.getJMSType());
    Enumeration<?> names = from.getPropertyNames();
    while (names != null && names.hasMoreElements()) {
      String name = (String) names.nextElement();
      to.properties.put(name, Conversions.item(from.getObjectProperty(name)));
    }
  }
}
