package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsTemporaryTopic;
import io.github.emcue.jakarta.internal.session.Temporary;
import jakarta.jms.JMSException;

/** A topic that lasts as long as its connection. */
public class MQTemporaryTopic extends MQTopic implements JmsTemporaryTopic {
  private static final long serialVersionUID = 1L;

  final transient Temporary temporary;

  MQTemporaryTopic(Temporary temporary) throws JMSException {
    super(temporary.name());
    this.temporary = temporary;
  }

  @Override
  public boolean isTemporary() {
    return true;
  }

  @Override
  public void delete() throws JMSException {
    Targets.delete(this);
  }
}
