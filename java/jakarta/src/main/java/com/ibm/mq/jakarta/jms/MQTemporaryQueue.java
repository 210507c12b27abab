package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PER_NON;

import com.ibm.msg.client.jakarta.jms.JmsTemporaryQueue;
import io.github.emcue.jakarta.internal.session.Temporary;
import jakarta.jms.JMSException;

/** A queue that lasts as long as its connection. */
public class MQTemporaryQueue extends MQQueue implements JmsTemporaryQueue {
  private static final long serialVersionUID = 1L;

  final transient Temporary temporary;

  MQTemporaryQueue(String queueManager, Temporary temporary) throws JMSException {
    super(queueManager, temporary.name());
    if (!temporary.isPermanent()) {
      // The queue would refuse JMS's default. This travels with JMSReplyTo to whoever replies.
      setPersistence(WMQ_PER_NON);
    }
    this.temporary = temporary;
  }

  @Override
  public void delete() throws JMSException {
    Targets.delete(this);
  }
}
