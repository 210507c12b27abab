package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.DESTINATION_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_MULTICAST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.TOPIC_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_CC_DUR_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_DUR_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_PUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_PUBQ_QMGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_VERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_FORMAT;

import com.ibm.msg.client.jakarta.jms.JmsTopic;
import io.github.emcue.jakarta.internal.destination.DestinationUri;
import io.github.emcue.jakarta.internal.jndi.References;
import io.github.emcue.jakarta.internal.property.DestinationProperties;
import io.github.emcue.jakarta.internal.property.PropertyTable;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Objects;
import javax.naming.NamingException;
import javax.naming.Reference;
import javax.naming.Referenceable;

/** A topic string, named as {@code prices/#} or as {@code topic://prices/#?persistence=1}. */
public class MQTopic extends MQDestination implements JmsTopic, Referenceable {
  private static final long serialVersionUID = 1L;

  /** Makes a topic whose string is still to be set. */
  public MQTopic() {
    super(Map.of());
  }

  public MQTopic(String stringOrUri) throws JMSException {
    super(DestinationUri.parseTopic(stringOrUri));
  }

  @Override
  protected final PropertyTable table() {
    return DestinationProperties.TOPIC;
  }

  /** Returns the URI. {@link #getBaseTopicName} has the bare topic string. */
  @Override
  public String getTopicName() {
    return toURI();
  }

  @Override
  public String toURI() {
    return DestinationUri.format(TOPIC_PREFIX + getBaseTopicName(), changed());
  }

  @Override
  public Reference getReference() throws NamingException {
    return References.write(this, table(), MQTopicFactory.class);
  }

  public String getBaseTopicName() {
    return Objects.toString(get(DESTINATION_NAME), "");
  }

  /** Takes a topic string, or a URI whose properties it also sets. */
  public void setBaseTopicName(String stringOrUri) throws JMSException {
    setBatchProperties(DestinationUri.parseTopic(stringOrUri));
  }

  public boolean isTemporary() {
    return this instanceof jakarta.jms.TemporaryTopic;
  }

  public int getWildcardFormat() throws JMSException {
    return getIntProperty(WMQ_WILDCARD_FORMAT);
  }

  public void setWildcardFormat(int value) throws JMSException {
    setIntProperty(WMQ_WILDCARD_FORMAT, value);
  }

  public int getBrokerVersion() throws JMSException {
    return getIntProperty(WMQ_BROKER_VERSION);
  }

  public void setBrokerVersion(int value) throws JMSException {
    setIntProperty(WMQ_BROKER_VERSION, value);
  }

  public String getBrokerDurSubQueue() throws JMSException {
    return getStringProperty(WMQ_BROKER_DUR_SUBQ);
  }

  public void setBrokerDurSubQueue(String value) throws JMSException {
    setStringProperty(WMQ_BROKER_DUR_SUBQ, value);
  }

  public String getBrokerCCDurSubQueue() throws JMSException {
    return getStringProperty(WMQ_BROKER_CC_DUR_SUBQ);
  }

  public void setBrokerCCDurSubQueue(String value) throws JMSException {
    setStringProperty(WMQ_BROKER_CC_DUR_SUBQ, value);
  }

  public String getBrokerPubQueue() throws JMSException {
    return getStringProperty(WMQ_BROKER_PUBQ);
  }

  public void setBrokerPubQueue(String value) throws JMSException {
    setStringProperty(WMQ_BROKER_PUBQ, value);
  }

  public String getBrokerPubQueueManager() throws JMSException {
    return getStringProperty(WMQ_BROKER_PUBQ_QMGR);
  }

  public void setBrokerPubQueueManager(String value) throws JMSException {
    setStringProperty(WMQ_BROKER_PUBQ_QMGR, value);
  }

  public int getMulticast() throws JMSException {
    return getIntProperty(RTT_MULTICAST);
  }

  public void setMulticast(int value) throws JMSException {
    setIntProperty(RTT_MULTICAST, value);
  }
}
