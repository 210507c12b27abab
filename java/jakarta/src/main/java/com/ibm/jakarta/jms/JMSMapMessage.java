package com.ibm.jakarta.jms;

import io.github.emcue.jakarta.internal.message.Body;
import io.github.emcue.jakarta.internal.message.Conversions;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;

/** A message whose body is named values. They keep the order in which they were first set. */
public class JMSMapMessage extends JMSMessage implements MapMessage {
  private static final long serialVersionUID = 1L;

  private Map<String, Object> entries = new LinkedHashMap<>();

  /** Makes an empty message, as a session does. */
  public JMSMapMessage() {}

  @Override
  public boolean getBoolean(String name) throws JMSException {
    return Conversions.toBoolean(entries.get(name));
  }

  @Override
  public byte getByte(String name) throws JMSException {
    return Conversions.toByte(entries.get(name));
  }

  @Override
  public short getShort(String name) throws JMSException {
    return Conversions.toShort(entries.get(name));
  }

  @Override
  public int getInt(String name) throws JMSException {
    return Conversions.toInt(entries.get(name));
  }

  @Override
  public long getLong(String name) throws JMSException {
    return Conversions.toLong(entries.get(name));
  }

  @Override
  public float getFloat(String name) throws JMSException {
    return Conversions.toFloat(entries.get(name));
  }

  @Override
  public double getDouble(String name) throws JMSException {
    return Conversions.toDouble(entries.get(name));
  }

  @Override
  public char getChar(String name) throws JMSException {
    return Conversions.toChar(entries.get(name));
  }

  @Override
  public String getString(String name) throws JMSException {
    return Conversions.toText(entries.get(name));
  }

  @Override
  public byte[] getBytes(String name) throws JMSException {
    return Conversions.toBytes(getObject(name));
  }

  @Override
  public Object getObject(String name) throws JMSException {
    return Conversions.copy(entries.get(name));
  }

  @Override
  public Enumeration<String> getMapNames() throws JMSException {
    return Collections.enumeration(new ArrayList<>(entries.keySet()));
  }

  @Override
  public boolean itemExists(String name) throws JMSException {
    return entries.containsKey(name);
  }

  @Override
  public void setBoolean(String name, boolean value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setByte(String name, byte value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setShort(String name, short value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setInt(String name, int value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setLong(String name, long value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setFloat(String name, float value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setDouble(String name, double value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setChar(String name, char value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setString(String name, String value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setBytes(String name, byte[] value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
    setObject(name, Conversions.part(value, offset, length));
  }

  @Override
  public void setObject(String name, Object value) throws JMSException {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("the name of a map's entry cannot be null or empty");
    }
    checkWritable();
    entries.put(name, Conversions.item(value));
  }

  @Override
  protected Body body() {
    return new Body.Entries(entries);
  }

  @Override
  protected void load(Body body) {
    entries = ((Body.Entries) body).entries();
  }

  @Override
  protected void empty() {
    entries = new LinkedHashMap<>();
  }

  @Override
  protected Object wholeBody() {
    Map<String, Object> copy = new LinkedHashMap<>(entries);
    copy.replaceAll((name, value) -> Conversions.copy(value));
    return copy.isEmpty() ? null : copy;
  }
}
