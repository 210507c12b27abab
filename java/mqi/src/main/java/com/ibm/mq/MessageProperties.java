package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.Property;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * The methods of {@link MQMessage} for properties. A getter that returns an object gives null for a
 * property that is not set, and the others throw MQRC_PROPERTY_NOT_AVAILABLE. Each fills in the
 * descriptor, if there is one.
 */
abstract class MessageProperties extends MQMD {
  private final PropertyTable table = new PropertyTable(this);
  private int validation = CMQC.MQCMHO_DEFAULT_VALIDATION;

  public int getPropertyValidation() {
    return validation;
  }

  /** MQCMHO_NO_VALIDATION allows reserved names. */
  public void setPropertyValidation(int validation) {
    this.validation = validation;
  }

  /** Lists the properties that match a name, which may end with the wildcard %. */
  public Enumeration<String> getPropertyNames(String pattern) throws MQException {
    return Collections.enumeration(table.names(pattern));
  }

  public void deleteProperty(String name) throws MQException {
    if (!table.delete(name)) {
      throw notSet(name);
    }
  }

  public Object getObjectProperty(String name) throws MQException {
    return getObjectProperty(name, null);
  }

  public Object getObjectProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    Property property = table.find(name);
    if (property == null) {
      return null;
    }
    if (descriptor != null) {
      descriptor.fromWire(property);
    }
    return PropertyValues.decode(property);
  }

  public void setObjectProperty(String name, Object value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setObjectProperty(String name, MQPropertyDescriptor descriptor, Object value)
      throws MQException {
    if (validation != CMQC.MQCMHO_NO_VALIDATION) {
      table.checkSettable(name);
    }
    Property property = PropertyValues.encode(value, this);
    (descriptor == null ? new MQPropertyDescriptor() : descriptor).toWire(property);
    table.set(name, property);
  }

  public boolean getBooleanProperty(String name) throws MQException {
    return getBooleanProperty(name, null);
  }

  public boolean getBooleanProperty(String name, MQPropertyDescriptor descriptor)
      throws MQException {
    return required(name, descriptor, Boolean.class);
  }

  public void setBooleanProperty(String name, boolean value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setBooleanProperty(String name, MQPropertyDescriptor descriptor, boolean value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public byte getByteProperty(String name) throws MQException {
    return getByteProperty(name, null);
  }

  public byte getByteProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Byte.class);
  }

  public void setByteProperty(String name, byte value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setByteProperty(String name, MQPropertyDescriptor descriptor, byte value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public short getShortProperty(String name) throws MQException {
    return getShortProperty(name, null);
  }

  public short getShortProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Short.class);
  }

  public void setShortProperty(String name, short value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setShortProperty(String name, MQPropertyDescriptor descriptor, short value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public short getInt2Property(String name) throws MQException {
    return getInt2Property(name, null);
  }

  public short getInt2Property(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Short.class);
  }

  public void setInt2Property(String name, short value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setInt2Property(String name, MQPropertyDescriptor descriptor, short value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public int getIntProperty(String name) throws MQException {
    return getIntProperty(name, null);
  }

  public int getIntProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Integer.class);
  }

  public void setIntProperty(String name, int value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setIntProperty(String name, MQPropertyDescriptor descriptor, int value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public int getInt4Property(String name) throws MQException {
    return getInt4Property(name, null);
  }

  public int getInt4Property(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Integer.class);
  }

  public void setInt4Property(String name, int value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setInt4Property(String name, MQPropertyDescriptor descriptor, int value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public long getLongProperty(String name) throws MQException {
    return getLongProperty(name, null);
  }

  public long getLongProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Long.class);
  }

  public void setLongProperty(String name, long value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setLongProperty(String name, MQPropertyDescriptor descriptor, long value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public long getInt8Property(String name) throws MQException {
    return getInt8Property(name, null);
  }

  public long getInt8Property(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Long.class);
  }

  public void setInt8Property(String name, long value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setInt8Property(String name, MQPropertyDescriptor descriptor, long value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public float getFloatProperty(String name) throws MQException {
    return getFloatProperty(name, null);
  }

  public float getFloatProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Float.class);
  }

  public void setFloatProperty(String name, float value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setFloatProperty(String name, MQPropertyDescriptor descriptor, float value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public double getDoubleProperty(String name) throws MQException {
    return getDoubleProperty(name, null);
  }

  public double getDoubleProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return required(name, descriptor, Double.class);
  }

  public void setDoubleProperty(String name, double value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setDoubleProperty(String name, MQPropertyDescriptor descriptor, double value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public String getStringProperty(String name) throws MQException {
    return getStringProperty(name, null);
  }

  public String getStringProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return optional(name, descriptor, String.class);
  }

  public void setStringProperty(String name, String value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setStringProperty(String name, MQPropertyDescriptor descriptor, String value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  public byte[] getBytesProperty(String name) throws MQException {
    return getBytesProperty(name, null);
  }

  public byte[] getBytesProperty(String name, MQPropertyDescriptor descriptor) throws MQException {
    return optional(name, descriptor, byte[].class);
  }

  public void setBytesProperty(String name, byte[] value) throws MQException {
    setObjectProperty(name, null, value);
  }

  public void setBytesProperty(String name, MQPropertyDescriptor descriptor, byte[] value)
      throws MQException {
    setObjectProperty(name, descriptor, value);
  }

  final List<Property> wireProperties() {
    return table.toWire();
  }

  final void replaceProperties(List<Property> properties) {
    table.replace(properties);
  }

  private <T> T optional(String name, MQPropertyDescriptor descriptor, Class<T> type)
      throws MQException {
    Object value = getObjectProperty(name, descriptor);
    return value == null ? null : PropertyValues.convert(value, type, this);
  }

  private <T> T required(String name, MQPropertyDescriptor descriptor, Class<T> type)
      throws MQException {
    T value = optional(name, descriptor, type);
    if (value == null) {
      throw notSet(name);
    }
    return value;
  }

  private MQException notSet(String name) {
    return MQExceptions.failure(
        CMQC.MQRC_PROPERTY_NOT_AVAILABLE,
        "the message has no value for the property " + name,
        this);
  }
}
