package com.ibm.mq.jakarta.jms;

import static com.ibm.mq.constants.CMQC.MQCMDL_CURRENT_LEVEL;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMSX_APPID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMSX_DELIVERY_COUNT;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMSX_GROUPID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMSX_GROUPSEQ;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMSX_USERID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMS_MAJOR_VERSION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMS_MINOR_VERSION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMS_VERSION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.MAJOR_VERSION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.MINOR_VERSION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.PROVIDER_NAME;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.VERSION;

import com.ibm.msg.client.jakarta.jms.JmsConnectionMetaData;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Names the version of JMS and the provider. */
public class MQConnectionMetaData extends MQRoot implements JmsConnectionMetaData {
  private static final long serialVersionUID = 1L;

  /** One source gives both clients, and only the name of the API's package tells them apart. */
  private static final boolean JAKARTA = !Connection.class.getName().startsWith("javax.");

  public MQConnectionMetaData() throws JMSException {
    put(JMS_VERSION, getJMSVersion());
    put(JMS_MAJOR_VERSION, getJMSMajorVersion());
    put(JMS_MINOR_VERSION, getJMSMinorVersion());
    put(PROVIDER_NAME, getJMSProviderName());
    put(VERSION, getProviderVersion());
    put(MAJOR_VERSION, getProviderMajorVersion());
    put(MINOR_VERSION, getProviderMinorVersion());
  }

  @Override
  public String getJMSVersion() throws JMSException {
    return getJMSMajorVersion() + "." + getJMSMinorVersion();
  }

  @Override
  public int getJMSMajorVersion() throws JMSException {
    return JAKARTA ? 3 : 2;
  }

  @Override
  public int getJMSMinorVersion() throws JMSException {
    return JAKARTA ? 1 : 0;
  }

  @Override
  public String getJMSProviderName() throws JMSException {
    return "emcue, an IBM MQ compatible JMS provider";
  }

  /** Returns the release of IBM MQ that emcue follows, since programs compare it with those. */
  @Override
  public String getProviderVersion() throws JMSException {
    return getProviderMajorVersion() + "." + getProviderMinorVersion() + ".0.0";
  }

  @Override
  public int getProviderMajorVersion() throws JMSException {
    return MQCMDL_CURRENT_LEVEL / 100;
  }

  @Override
  public int getProviderMinorVersion() throws JMSException {
    return MQCMDL_CURRENT_LEVEL / 10 % 10;
  }

  @Override
  public Enumeration<String> getJMSXPropertyNames() throws JMSException {
    return Collections.enumeration(
        List.of(JMSX_USERID, JMSX_APPID, JMSX_DELIVERY_COUNT, JMSX_GROUPID, JMSX_GROUPSEQ));
  }
}
