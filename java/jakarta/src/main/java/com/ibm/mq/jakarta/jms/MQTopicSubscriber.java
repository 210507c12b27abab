package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsTopicSubscriber;
import io.github.emcue.jakarta.internal.session.SessionCore;
import io.github.emcue.jakarta.internal.session.Subscription;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;

/** Receives the publications of a subscription. */
public class MQTopicSubscriber extends MQMessageConsumer implements JmsTopicSubscriber {
  private static final long serialVersionUID = 1L;

  private final boolean noLocal;

  MQTopicSubscriber(SessionCore session, Topic topic, String selector, Subscription how)
      throws JMSException {
    super(
        session,
        topic,
        selector,
        session.subscriber((MQTopic) Targets.toConsume(session, topic), selector, how));
    this.noLocal = how.noLocal();
  }

  @Override
  public Topic getTopic() throws JMSException {
    return (Topic) getDestination();
  }

  @Override
  public boolean getNoLocal() throws JMSException {
    checkOpen();
    return noLocal;
  }
}
