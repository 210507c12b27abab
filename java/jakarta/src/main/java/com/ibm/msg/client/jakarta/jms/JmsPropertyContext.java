package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.JMSException;
import java.util.Map;

/** An object whose properties can be set. A setter refuses a value that is not valid. */
public interface JmsPropertyContext extends JmsReadablePropertyContext, Map<String, Object> {
  /** Sets all the properties or, if one is not valid, none. */
  void setBatchProperties(Map<String, Object> properties) throws JMSException;

  void setBooleanProperty(String name, boolean value) throws JMSException;

  void setByteProperty(String name, byte value) throws JMSException;

  void setBytesProperty(String name, byte[] value) throws JMSException;

  void setCharProperty(String name, char value) throws JMSException;

  void setDoubleProperty(String name, double value) throws JMSException;

  void setFloatProperty(String name, float value) throws JMSException;

  void setIntProperty(String name, int value) throws JMSException;

  void setLongProperty(String name, long value) throws JMSException;

  void setObjectProperty(String name, Object value) throws JMSException;

  void setShortProperty(String name, short value) throws JMSException;

  void setStringProperty(String name, String value) throws JMSException;

  /** Returns the properties as a JSON object, with secrets hidden. */
  String toJson();
}
