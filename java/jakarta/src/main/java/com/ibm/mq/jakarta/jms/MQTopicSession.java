package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsTopicSession;
import io.github.emcue.jakarta.internal.session.Subscription;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSubscriber;

/** A session of the API that is only for topics. */
public class MQTopicSession extends MQSession implements JmsTopicSession {
  private static final long serialVersionUID = 1L;

  MQTopicSession(MQConnection connection, int mode, Domain domain) throws JMSException {
    super(connection, mode, domain);
  }

  @Override
  public TopicSubscriber createSubscriber(Topic topic) throws JMSException {
    return createSubscriber(topic, null, false);
  }

  @Override
  public TopicSubscriber createSubscriber(Topic topic, String selector, boolean noLocal)
      throws JMSException {
    core.checkOpen();
    return new MQTopicSubscriber(core, topic, selector, Subscription.plain(noLocal));
  }

  @Override
  public TopicPublisher createPublisher(Topic topic) throws JMSException {
    core.checkOpen();
    return new MQTopicPublisher(core, topic);
  }
}
