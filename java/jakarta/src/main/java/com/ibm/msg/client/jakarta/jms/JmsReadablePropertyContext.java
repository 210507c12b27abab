package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.JMSException;
import java.io.Serializable;
import java.util.Enumeration;

/** An object with named properties. A getter converts the value to its own type if it can. */
public interface JmsReadablePropertyContext extends Serializable {
  boolean getBooleanProperty(String name) throws JMSException;

  byte getByteProperty(String name) throws JMSException;

  byte[] getBytesProperty(String name) throws JMSException;

  char getCharProperty(String name) throws JMSException;

  double getDoubleProperty(String name) throws JMSException;

  float getFloatProperty(String name) throws JMSException;

  int getIntProperty(String name) throws JMSException;

  long getLongProperty(String name) throws JMSException;

  Object getObjectProperty(String name) throws JMSException;

  short getShortProperty(String name) throws JMSException;

  String getStringProperty(String name) throws JMSException;

  Enumeration<String> getPropertyNames() throws JMSException;

  boolean propertyExists(String name) throws JMSException;

  /** Returns the properties, one on each line, with secrets hidden. */
  String stringifyMe();
}
