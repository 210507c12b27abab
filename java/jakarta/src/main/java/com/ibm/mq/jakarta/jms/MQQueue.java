package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.DESTINATION_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.QUEUE_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QUEUE_MANAGER;

import com.ibm.msg.client.jakarta.jms.JmsQueue;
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

/** A queue, named as {@code ORDERS} or as {@code queue://QM1/ORDERS?targetClient=1}. */
public class MQQueue extends MQDestination implements JmsQueue, Referenceable {
  private static final long serialVersionUID = 1L;

  /** Makes a queue whose name is still to be set. */
  public MQQueue() {
    super(Map.of());
  }

  public MQQueue(String nameOrUri) throws JMSException {
    super(DestinationUri.parseQueue(nameOrUri));
  }

  public MQQueue(String queueManagerName, String queueName) throws JMSException {
    super(at(queueManagerName, queueName));
  }

  private static Map<String, Object> at(String queueManagerName, String queueName)
      throws JMSException {
    Map<String, Object> values = DestinationUri.parseQueue(queueName);
    if (queueManagerName != null && !queueManagerName.isBlank()) {
      DestinationProperties.QUEUE.store(values, WMQ_QUEUE_MANAGER, queueManagerName.strip());
    }
    return values;
  }

  @Override
  protected final PropertyTable table() {
    return DestinationProperties.QUEUE;
  }

  /** Returns the URI. {@link #getBaseQueueName} has the bare name. */
  @Override
  public String getQueueName() {
    return toURI();
  }

  @Override
  public String toURI() {
    return DestinationUri.format(
        QUEUE_PREFIX + getBaseQueueManagerName() + "/" + getBaseQueueName(), changed());
  }

  @Override
  public Reference getReference() throws NamingException {
    return References.write(this, table(), MQQueueFactory.class);
  }

  public String getBaseQueueName() {
    return Objects.toString(get(DESTINATION_NAME), "");
  }

  /** Takes a name, or a URI whose properties it also sets. */
  public void setBaseQueueName(String nameOrUri) throws JMSException {
    setBatchProperties(DestinationUri.parseQueue(nameOrUri));
  }

  public String getBaseQueueManagerName() {
    return getProperty(WMQ_QUEUE_MANAGER);
  }

  public void setBaseQueueManagerName(String name) throws JMSException {
    setStringProperty(WMQ_QUEUE_MANAGER, name == null ? null : name.strip());
  }
}
