package io.github.emcue.jakarta.internal.message;

import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageFormatException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;

/** What every kind of message has: properties, read-only states, and the rules of getBody. */
public abstract class AbstractMessage extends HeaderFields {
  private static final long serialVersionUID = 1L;

  final Map<String, Object> properties = new LinkedHashMap<>();
  boolean propertiesReadOnly;
  boolean bodyReadOnly;
  transient Acknowledger acknowledger;

  protected AbstractMessage() {}

  /** Returns the body as it stands, and leaves the message as it is. */
  protected abstract Body body();

  /** Gives a new message a body of its own kind. */
  protected abstract void load(Body body);

  /** Empties the body. */
  protected abstract void empty();

  /** Returns what getBody does, or null if there is no body. */
  protected abstract Object wholeBody() throws JMSException;

  protected final void checkWritable() throws JMSException {
    if (bodyReadOnly) {
      throw Problem.BODY_NOT_WRITEABLE.exception(
          "The message's body is read-only until clearBody is called.");
    }
  }

  /** Refuses to read a bytes or stream message that is being written. */
  protected final void checkReadable() throws JMSException {
    if (!bodyReadOnly) {
      throw Problem.BODY_NOT_READABLE.exception(
          "The message's body is write-only until reset is called.");
    }
  }

  protected final void makeBodyReadOnly() {
    bodyReadOnly = true;
  }

  @Override
  public void clearBody() throws JMSException {
    empty();
    bodyReadOnly = false;
  }

  @Override
  public <T> T getBody(Class<T> wanted) throws JMSException {
    Object body = wholeBody();
    if (body != null && !isAssignable(body, wanted)) {
      throw Problem.WRONG_BODY_CLASS.exception(
          "The message's body is a "
              + body.getClass().getTypeName()
              + ", which cannot be returned as "
              + wanted.getTypeName()
              + ".");
    }
    return body == null ? null : wanted.cast(body);
  }

  @Override
  @SuppressWarnings("rawtypes") // The interface has a raw type.
  public boolean isBodyAssignableTo(Class wanted) throws JMSException {
    try {
      Object body = wholeBody();
      return body == null || isAssignable(body, wanted);
    } catch (MessageFormatException e) {
      return false;
    }
  }

  private boolean isAssignable(Object body, Class<?> wanted) {
    return this instanceof MapMessage
        ? wanted.isAssignableFrom(Map.class)
        : wanted.isInstance(body);
  }

  @Override
  public void acknowledge() throws JMSException {
    if (acknowledger != null) {
      acknowledger.acknowledge();
    }
  }

  @Override
  public void clearProperties() throws JMSException {
    properties.clear();
    propertiesReadOnly = false;
  }

  @Override
  public boolean propertyExists(String name) throws JMSException {
    return properties.containsKey(name);
  }

  @Override
  public Enumeration<String> getPropertyNames() throws JMSException {
    return Collections.enumeration(new ArrayList<>(properties.keySet()));
  }

  @Override
  public boolean getBooleanProperty(String name) throws JMSException {
    return Conversions.toBoolean(properties.get(name));
  }

  @Override
  public byte getByteProperty(String name) throws JMSException {
    return Conversions.toByte(properties.get(name));
  }

  @Override
  public short getShortProperty(String name) throws JMSException {
    return Conversions.toShort(properties.get(name));
  }

  @Override
  public int getIntProperty(String name) throws JMSException {
    return Conversions.toInt(properties.get(name));
  }

  @Override
  public long getLongProperty(String name) throws JMSException {
    return Conversions.toLong(properties.get(name));
  }

  @Override
  public float getFloatProperty(String name) throws JMSException {
    return Conversions.toFloat(properties.get(name));
  }

  @Override
  public double getDoubleProperty(String name) throws JMSException {
    return Conversions.toDouble(properties.get(name));
  }

  @Override
  public String getStringProperty(String name) throws JMSException {
    return Conversions.toText(properties.get(name));
  }

  @Override
  public Object getObjectProperty(String name) throws JMSException {
    return Conversions.copy(properties.get(name));
  }

  @Override
  public void setBooleanProperty(String name, boolean value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setByteProperty(String name, byte value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setShortProperty(String name, short value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setIntProperty(String name, int value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setLongProperty(String name, long value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setFloatProperty(String name, float value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setDoubleProperty(String name, double value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setStringProperty(String name, String value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setObjectProperty(String name, Object value) throws JMSException {
    MessageProperties.check(name, value);
    if (propertiesReadOnly) {
      throw Problem.PROPERTIES_NOT_WRITEABLE.exception(
          "A received message's properties are read-only until clearProperties is called.");
    }
    properties.put(name, Conversions.copy(value));
  }

  @Override
  public String toString() {
    return Errors.get(() -> Description.of(this));
  }
}
