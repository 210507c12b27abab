package io.github.emcue.jakarta.internal.message;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.Serializable;

/** A message's header fields. They can be set at any time, even once it has been received. */
public abstract class HeaderFields implements Message, Serializable {
  private static final long serialVersionUID = 1L;

  private String messageId;
  private long timestamp;
  private String correlationId;
  private Destination replyTo;
  private Destination destination;
  private int deliveryMode = DEFAULT_DELIVERY_MODE;
  private boolean redelivered;
  private String type;
  private long expiration;
  private long deliveryTime;
  private int priority = DEFAULT_PRIORITY;

  HeaderFields() {}

  @Override
  public String getJMSMessageID() throws JMSException {
    return messageId;
  }

  @Override
  public void setJMSMessageID(String messageId) throws JMSException {
    this.messageId = messageId;
  }

  @Override
  public long getJMSTimestamp() throws JMSException {
    return timestamp;
  }

  @Override
  public void setJMSTimestamp(long timestamp) throws JMSException {
    this.timestamp = timestamp;
  }

  @Override
  public String getJMSCorrelationID() throws JMSException {
    return correlationId;
  }

  @Override
  public void setJMSCorrelationID(String correlationId) throws JMSException {
    this.correlationId = correlationId;
  }

  @Override
  public byte[] getJMSCorrelationIDAsBytes() throws JMSException {
    return correlationId == null ? null : Ids.bytes(correlationId);
  }

  @Override
  public void setJMSCorrelationIDAsBytes(byte[] id) throws JMSException {
    correlationId = id == null ? null : Ids.text(id);
  }

  @Override
  public Destination getJMSReplyTo() throws JMSException {
    return replyTo;
  }

  @Override
  public void setJMSReplyTo(Destination replyTo) throws JMSException {
    this.replyTo = replyTo;
  }

  @Override
  public Destination getJMSDestination() throws JMSException {
    return destination;
  }

  @Override
  public void setJMSDestination(Destination destination) throws JMSException {
    this.destination = destination;
  }

  @Override
  public int getJMSDeliveryMode() throws JMSException {
    return deliveryMode;
  }

  @Override
  public void setJMSDeliveryMode(int deliveryMode) throws JMSException {
    this.deliveryMode = deliveryMode;
  }

  @Override
  public boolean getJMSRedelivered() throws JMSException {
    return redelivered;
  }

  @Override
  public void setJMSRedelivered(boolean redelivered) throws JMSException {
    this.redelivered = redelivered;
  }

  @Override
  public String getJMSType() throws JMSException {
    return type;
  }

  @Override
  public void setJMSType(String type) throws JMSException {
    this.type = type;
  }

  @Override
  public long getJMSExpiration() throws JMSException {
    return expiration;
  }

  @Override
  public void setJMSExpiration(long expiration) throws JMSException {
    this.expiration = expiration;
  }

  @Override
  public long getJMSDeliveryTime() throws JMSException {
    return deliveryTime;
  }

  @Override
  public void setJMSDeliveryTime(long deliveryTime) throws JMSException {
    this.deliveryTime = deliveryTime;
  }

  @Override
  public int getJMSPriority() throws JMSException {
    return priority;
  }

  @Override
  public void setJMSPriority(int priority) throws JMSException {
    this.priority = priority;
  }
}
