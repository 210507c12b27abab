package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMS_IBM_UNMAPPABLE_ACTION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMS_IBM_UNMAPPABLE_REPLACEMENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_ALTERNATE_USER_ID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCSID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_DEST_DESCRIPTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_ENCODING;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_EXPIRY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FAIL_IF_QUIESCE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_BODY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MQMD_MESSAGE_CONTEXT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MQMD_READ_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MQMD_WRITE_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PERSISTENCE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PRIORITY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUT_ASYNC_ALLOWED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_ALLOWED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_CLOSE_POLICY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_CCSID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_CONVERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_REPLYTO_STYLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TARGET_CLIENT;

import com.ibm.msg.client.jakarta.jms.JmsDestination;
import io.github.emcue.jakarta.internal.property.PropertyContext;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Objects;

/** The properties that queues and topics share. They steer how messages are sent and received. */
public abstract class MQDestination extends PropertyContext implements JmsDestination {
  private static final long serialVersionUID = 1L;

  MQDestination(Map<String, Object> values) {
    super(values);
  }

  /** Returns the URI, with each property that is not at its default. */
  public abstract String toURI();

  @Override
  public String toString() {
    return toURI();
  }

  /** Destinations are equal if they are both queues or both topics, and have equal properties. */
  @Override
  public boolean equals(Object other) {
    return other instanceof MQDestination that
        && table() == that.table()
        && changed().equals(that.changed());
  }

  @Override
  public int hashCode() {
    return changed().hashCode();
  }

  public String getProperty(String name) {
    return Objects.toString(get(name), null);
  }

  /** Throws IllegalArgumentException if the value is not valid. */
  public void setProperty(String name, String value) {
    put(name, value);
  }

  public String getDescription() {
    return getProperty(WMQ_DEST_DESCRIPTION);
  }

  public void setDescription(String description) {
    put(WMQ_DEST_DESCRIPTION, description);
  }

  public int getTargetClient() throws JMSException {
    return getIntProperty(WMQ_TARGET_CLIENT);
  }

  public void setTargetClient(int value) throws JMSException {
    setIntProperty(WMQ_TARGET_CLIENT, value);
  }

  public int getPersistence() throws JMSException {
    return getIntProperty(WMQ_PERSISTENCE);
  }

  public void setPersistence(int value) throws JMSException {
    setIntProperty(WMQ_PERSISTENCE, value);
  }

  public int getPriority() throws JMSException {
    return getIntProperty(WMQ_PRIORITY);
  }

  public void setPriority(int value) throws JMSException {
    setIntProperty(WMQ_PRIORITY, value);
  }

  public long getExpiry() throws JMSException {
    return getLongProperty(WMQ_EXPIRY);
  }

  public void setExpiry(long value) throws JMSException {
    setLongProperty(WMQ_EXPIRY, value);
  }

  public int getCCSID() throws JMSException {
    return getIntProperty(WMQ_CCSID);
  }

  public void setCCSID(int value) throws JMSException {
    setIntProperty(WMQ_CCSID, value);
  }

  public int getEncoding() throws JMSException {
    return getIntProperty(WMQ_ENCODING);
  }

  public void setEncoding(int value) throws JMSException {
    setIntProperty(WMQ_ENCODING, value);
  }

  public int getMessageBodyStyle() throws JMSException {
    return getIntProperty(WMQ_MESSAGE_BODY);
  }

  public void setMessageBodyStyle(int value) throws JMSException {
    setIntProperty(WMQ_MESSAGE_BODY, value);
  }

  public boolean getMQMDReadEnabled() throws JMSException {
    return getBooleanProperty(WMQ_MQMD_READ_ENABLED);
  }

  public void setMQMDReadEnabled(boolean value) throws JMSException {
    setBooleanProperty(WMQ_MQMD_READ_ENABLED, value);
  }

  public boolean getMQMDWriteEnabled() throws JMSException {
    return getBooleanProperty(WMQ_MQMD_WRITE_ENABLED);
  }

  public void setMQMDWriteEnabled(boolean value) throws JMSException {
    setBooleanProperty(WMQ_MQMD_WRITE_ENABLED, value);
  }

  public int getMQMDMessageContext() throws JMSException {
    return getIntProperty(WMQ_MQMD_MESSAGE_CONTEXT);
  }

  public void setMQMDMessageContext(int value) throws JMSException {
    setIntProperty(WMQ_MQMD_MESSAGE_CONTEXT, value);
  }

  public int getReplyToStyle() throws JMSException {
    return getIntProperty(WMQ_REPLYTO_STYLE);
  }

  public void setReplyToStyle(int value) throws JMSException {
    setIntProperty(WMQ_REPLYTO_STYLE, value);
  }

  public int getReceiveConversion() throws JMSException {
    return getIntProperty(WMQ_RECEIVE_CONVERSION);
  }

  public void setReceiveConversion(int value) throws JMSException {
    setIntProperty(WMQ_RECEIVE_CONVERSION, value);
  }

  public int getReceiveCCSID() throws JMSException {
    return getIntProperty(WMQ_RECEIVE_CCSID);
  }

  public void setReceiveCCSID(int value) throws JMSException {
    setIntProperty(WMQ_RECEIVE_CCSID, value);
  }

  public String getUnmappableAction() throws JMSException {
    return getStringProperty(JMS_IBM_UNMAPPABLE_ACTION);
  }

  public void setUnmappableAction(String value) throws JMSException {
    setStringProperty(JMS_IBM_UNMAPPABLE_ACTION, value);
  }

  public byte getUnmappableReplacement() throws JMSException {
    return getByteProperty(JMS_IBM_UNMAPPABLE_REPLACEMENT);
  }

  public void setUnmappableReplacement(byte value) throws JMSException {
    setByteProperty(JMS_IBM_UNMAPPABLE_REPLACEMENT, value);
  }

  public String getAlternateUserId() throws JMSException {
    return getStringProperty(WMQ_ALTERNATE_USER_ID);
  }

  public void setAlternateUserId(String value) throws JMSException {
    setStringProperty(WMQ_ALTERNATE_USER_ID, value);
  }

  public int getFailIfQuiesce() throws JMSException {
    return getIntProperty(WMQ_FAIL_IF_QUIESCE);
  }

  public void setFailIfQuiesce(int value) throws JMSException {
    setIntProperty(WMQ_FAIL_IF_QUIESCE, value);
  }

  public int getPutAsyncAllowed() throws JMSException {
    return getIntProperty(WMQ_PUT_ASYNC_ALLOWED);
  }

  public void setPutAsyncAllowed(int value) throws JMSException {
    setIntProperty(WMQ_PUT_ASYNC_ALLOWED, value);
  }

  public int getReadAheadAllowed() throws JMSException {
    return getIntProperty(WMQ_READ_AHEAD_ALLOWED);
  }

  public void setReadAheadAllowed(int value) throws JMSException {
    setIntProperty(WMQ_READ_AHEAD_ALLOWED, value);
  }

  public int getReadAheadClosePolicy() throws JMSException {
    return getIntProperty(WMQ_READ_AHEAD_CLOSE_POLICY);
  }

  public void setReadAheadClosePolicy(int value) throws JMSException {
    setIntProperty(WMQ_READ_AHEAD_CLOSE_POLICY, value);
  }
}
