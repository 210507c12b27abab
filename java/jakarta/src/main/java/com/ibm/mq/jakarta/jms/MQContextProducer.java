package com.ibm.mq.jakarta.jms;

import com.ibm.jakarta.jms.JMSMessage;
import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.jakarta.internal.session.Sender;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import java.io.Serializable;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A JMSProducer, which holds only options and so costs nothing to make. */
final class MQContextProducer implements JMSProducer {
  private final MQContext context;
  private final SendDefaults defaults = new SendDefaults();

  /** Holds the properties that each message gets, under the rules of a message's own. */
  private final Message properties = new JMSMessage();

  /** A correlation id is a String or a byte[], whichever was set last. */
  private Object correlationID;

  private String type;
  private Destination replyTo;
  private CompletionListener listener;

  MQContextProducer(MQContext context) {
    this.context = context;
  }

  @Override
  public JMSProducer send(Destination destination, Message message) {
    return step(() -> sendChecked(destination, message));
  }

  private void sendChecked(Destination destination, Message message) throws JMSException {
    Sender sender = context.sender();
    Sender.checkMessage(message);
    MQDestination target = Targets.of(destination);
    for (String name : getPropertyNames()) {
      message.setObjectProperty(name, properties.getObjectProperty(name));
    }
    if (correlationID instanceof String text) {
      message.setJMSCorrelationID(text);
    } else if (correlationID instanceof byte[] bytes) {
      message.setJMSCorrelationIDAsBytes(bytes);
    }
    if (type != null) {
      message.setJMSType(type);
    }
    if (replyTo != null) {
      message.setJMSReplyTo(replyTo);
    }
    if (listener == null) {
      sender.send(target, message, defaults.options());
    } else {
      sender.send(target, message, defaults.options(), listener);
    }
  }

  @Override
  public JMSProducer send(Destination destination, String body) {
    return send(destination, context.createTextMessage(body));
  }

  @Override
  public JMSProducer send(Destination destination, Map<String, Object> body) {
    MapMessage message = context.createMapMessage();
    if (body != null) {
      body.forEach((name, value) -> Errors.run(() -> message.setObject(name, value)));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, byte[] body) {
    BytesMessage message = context.createBytesMessage();
    if (body != null) {
      Errors.run(() -> message.writeBytes(body));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, Serializable body) {
    return send(destination, context.createObjectMessage(body));
  }

  private JMSProducer step(Errors.Step step) {
    Errors.run(step);
    return this;
  }

  @Override
  public JMSProducer setDisableMessageID(boolean value) {
    defaults.disableMessageID = value;
    return this;
  }

  @Override
  public boolean getDisableMessageID() {
    return defaults.disableMessageID;
  }

  @Override
  public JMSProducer setDisableMessageTimestamp(boolean value) {
    defaults.disableMessageTimestamp = value;
    return this;
  }

  @Override
  public boolean getDisableMessageTimestamp() {
    return defaults.disableMessageTimestamp;
  }

  @Override
  public JMSProducer setDeliveryMode(int value) {
    return step(() -> defaults.deliveryMode = SendDefaults.checkDeliveryMode(value));
  }

  @Override
  public int getDeliveryMode() {
    return defaults.deliveryMode;
  }

  @Override
  public JMSProducer setPriority(int value) {
    return step(() -> defaults.priority = SendDefaults.checkPriority(value));
  }

  @Override
  public int getPriority() {
    return defaults.priority;
  }

  @Override
  public JMSProducer setTimeToLive(long value) {
    defaults.timeToLive = value;
    return this;
  }

  @Override
  public long getTimeToLive() {
    return defaults.timeToLive;
  }

  @Override
  public JMSProducer setDeliveryDelay(long value) {
    defaults.deliveryDelay = value;
    return this;
  }

  @Override
  public long getDeliveryDelay() {
    return defaults.deliveryDelay;
  }

  @Override
  public JMSProducer setAsync(CompletionListener listener) {
    this.listener = listener;
    return this;
  }

  @Override
  public CompletionListener getAsync() {
    return listener;
  }

  @Override
  public JMSProducer setJMSType(String type) {
    this.type = type;
    return this;
  }

  @Override
  public String getJMSType() {
    return type;
  }

  @Override
  public JMSProducer setJMSReplyTo(Destination replyTo) {
    this.replyTo = replyTo;
    return this;
  }

  @Override
  public Destination getJMSReplyTo() {
    return replyTo;
  }

  @Override
  public JMSProducer setJMSCorrelationID(String id) {
    correlationID = id;
    return this;
  }

  @Override
  public String getJMSCorrelationID() {
    return correlationID instanceof String text ? text : null;
  }

  @Override
  public JMSProducer setJMSCorrelationIDAsBytes(byte[] id) {
    correlationID = id == null ? null : id.clone();
    return this;
  }

  @Override
  public byte[] getJMSCorrelationIDAsBytes() {
    return correlationID instanceof byte[] bytes ? bytes.clone() : null;
  }

  @Override
  public JMSProducer setProperty(String name, boolean value) {
    return step(() -> properties.setBooleanProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, byte value) {
    return step(() -> properties.setByteProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, short value) {
    return step(() -> properties.setShortProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, int value) {
    return step(() -> properties.setIntProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, long value) {
    return step(() -> properties.setLongProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, float value) {
    return step(() -> properties.setFloatProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, double value) {
    return step(() -> properties.setDoubleProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, String value) {
    return step(() -> properties.setStringProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, Object value) {
    return step(() -> properties.setObjectProperty(name, value));
  }

  @Override
  public boolean getBooleanProperty(String name) {
    return Errors.get(() -> properties.getBooleanProperty(name));
  }

  @Override
  public byte getByteProperty(String name) {
    return Errors.get(() -> properties.getByteProperty(name));
  }

  @Override
  public short getShortProperty(String name) {
    return Errors.get(() -> properties.getShortProperty(name));
  }

  @Override
  public int getIntProperty(String name) {
    return Errors.get(() -> properties.getIntProperty(name));
  }

  @Override
  public long getLongProperty(String name) {
    return Errors.get(() -> properties.getLongProperty(name));
  }

  @Override
  public float getFloatProperty(String name) {
    return Errors.get(() -> properties.getFloatProperty(name));
  }

  @Override
  public double getDoubleProperty(String name) {
    return Errors.get(() -> properties.getDoubleProperty(name));
  }

  @Override
  public String getStringProperty(String name) {
    return Errors.get(() -> properties.getStringProperty(name));
  }

  @Override
  public Object getObjectProperty(String name) {
    return Errors.get(() -> properties.getObjectProperty(name));
  }

  @Override
  public JMSProducer clearProperties() {
    return step(properties::clearProperties);
  }

  @Override
  public boolean propertyExists(String name) {
    return Errors.get(() -> properties.propertyExists(name));
  }

  @Override
  public Set<String> getPropertyNames() {
    Enumeration<?> all = Errors.get(properties::getPropertyNames);
    Set<String> names = new LinkedHashSet<>();
    all.asIterator().forEachRemaining(name -> names.add((String) name));
    return Collections.unmodifiableSet(names);
  }
}
