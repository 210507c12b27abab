package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.ACKNOWLEDGE_MODE;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TRANSACTED;

import com.ibm.jakarta.jms.JMSBytesMessage;
import com.ibm.jakarta.jms.JMSMapMessage;
import com.ibm.jakarta.jms.JMSMessage;
import com.ibm.jakarta.jms.JMSObjectMessage;
import com.ibm.jakarta.jms.JMSStreamMessage;
import com.ibm.jakarta.jms.JMSTextMessage;
import com.ibm.msg.client.jakarta.jms.JmsSession;
import io.github.emcue.jakarta.internal.destination.Destinations;
import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.session.SessionCore;
import io.github.emcue.jakarta.internal.session.Subscription;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.io.Serializable;

/** A session, which has one unit of work and one thread for its message listeners. */
public class MQSession extends MQRoot implements JmsSession {
  private static final long serialVersionUID = 1L;

  final transient SessionCore core;
  private final Domain domain;

  MQSession(MQConnection connection, int mode) throws JMSException {
    this(connection, mode, Domain.BOTH);
  }

  MQSession(MQConnection connection, int mode, Domain domain) throws JMSException {
    super(connection);
    this.core = connection.family.createSession(checkMode(mode));
    this.domain = domain;
    putAll(core.identity());
    put(ACKNOWLEDGE_MODE, mode);
    put(TRANSACTED, mode == SESSION_TRANSACTED);
  }

  static int checkMode(int mode) throws JMSException {
    if (mode < SESSION_TRANSACTED || mode > DUPS_OK_ACKNOWLEDGE) {
      throw Problem.BAD_VALUE.notAllowed(ACKNOWLEDGE_MODE, mode, "one of Session's four modes");
    }
    return mode;
  }

  /** Checks that the session is open, and is not only for the other kind of destination. */
  private void check(Domain needed) throws JMSException {
    core.checkOpen();
    if (domain != Domain.BOTH && domain != needed) {
      throw Problem.ILLEGAL_STATE.exception(
          domain == Domain.QUEUES
              ? "A QueueSession cannot work with topics."
              : "A TopicSession cannot work with queues.");
    }
  }

  @Override
  public Message createMessage() throws JMSException {
    core.checkOpen();
    return new JMSMessage();
  }

  @Override
  public BytesMessage createBytesMessage() throws JMSException {
    core.checkOpen();
    return new JMSBytesMessage();
  }

  @Override
  public MapMessage createMapMessage() throws JMSException {
    core.checkOpen();
    return new JMSMapMessage();
  }

  @Override
  public StreamMessage createStreamMessage() throws JMSException {
    core.checkOpen();
    return new JMSStreamMessage();
  }

  @Override
  public ObjectMessage createObjectMessage() throws JMSException {
    core.checkOpen();
    return new JMSObjectMessage();
  }

  @Override
  public ObjectMessage createObjectMessage(Serializable object) throws JMSException {
    ObjectMessage message = createObjectMessage();
    message.setObject(object);
    return message;
  }

  @Override
  public TextMessage createTextMessage() throws JMSException {
    core.checkOpen();
    return new JMSTextMessage();
  }

  @Override
  public TextMessage createTextMessage(String text) throws JMSException {
    TextMessage message = createTextMessage();
    message.setText(text);
    return message;
  }

  @Override
  public boolean getTransacted() throws JMSException {
    return getAcknowledgeMode() == SESSION_TRANSACTED;
  }

  @Override
  public int getAcknowledgeMode() throws JMSException {
    core.checkOpen();
    return core.mode();
  }

  @Override
  public void commit() throws JMSException {
    core.commit();
  }

  @Override
  public void rollback() throws JMSException {
    core.rollback();
  }

  @Override
  public void recover() throws JMSException {
    core.recover();
  }

  @Override
  public void close() throws JMSException {
    core.close();
  }

  /** Returns null, since only a consumer can have a listener. */
  @Override
  public MessageListener getMessageListener() throws JMSException {
    core.checkOpen();
    return null;
  }

  @Override
  public void setMessageListener(MessageListener listener) throws JMSException {
    core.checkOpen();
    if (listener != null) {
      throw noSessionListeners();
    }
  }

  @Override
  public void run() {
    throw Errors.unchecked(noSessionListeners());
  }

  private static JMSException noSessionListeners() {
    return Problem.NOT_SUPPORTED.exception(
        "A session's own listener is for application servers. Set the listener on a consumer.");
  }

  @Override
  public Queue createQueue(String nameOrUri) throws JMSException {
    check(Domain.QUEUES);
    return new MQQueue(nameOrUri);
  }

  @Override
  public Topic createTopic(String stringOrUri) throws JMSException {
    check(Domain.TOPICS);
    return new MQTopic(stringOrUri);
  }

  @Override
  public TemporaryQueue createTemporaryQueue() throws JMSException {
    check(Domain.QUEUES);
    return new MQTemporaryQueue(core.family().queueManager(), core.family().createTemporaryQueue());
  }

  @Override
  public TemporaryTopic createTemporaryTopic() throws JMSException {
    check(Domain.TOPICS);
    return new MQTemporaryTopic(core.family().createTemporaryTopic());
  }

  @Override
  public MessageProducer createProducer(Destination destination) throws JMSException {
    core.checkOpen();
    if (destination == null) {
      return new MQMessageProducer(core, null);
    }
    return Destinations.of(destination) instanceof MQQueue
        ? new MQQueueSender(core, (Queue) destination)
        : new MQTopicPublisher(core, (Topic) destination);
  }

  @Override
  public MessageConsumer createConsumer(Destination destination) throws JMSException {
    return createConsumer(destination, null);
  }

  @Override
  public MessageConsumer createConsumer(Destination destination, String selector)
      throws JMSException {
    return createConsumer(destination, selector, false);
  }

  @Override
  public MessageConsumer createConsumer(Destination destination, String selector, boolean noLocal)
      throws JMSException {
    core.checkOpen();
    return Destinations.of(destination) instanceof MQQueue
        ? new MQQueueReceiver(core, (Queue) destination, selector)
        : new MQTopicSubscriber(core, (Topic) destination, selector, Subscription.plain(noLocal));
  }

  @Override
  public TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
    return createDurableSubscriber(topic, name, null, false);
  }

  @Override
  public TopicSubscriber createDurableSubscriber(
      Topic topic, String name, String selector, boolean noLocal) throws JMSException {
    return subscribe(topic, selector, Subscription.durable(name, noLocal));
  }

  @Override
  public MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
    return createDurableSubscriber(topic, name);
  }

  @Override
  public MessageConsumer createDurableConsumer(
      Topic topic, String name, String selector, boolean noLocal) throws JMSException {
    return createDurableSubscriber(topic, name, selector, noLocal);
  }

  @Override
  public MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
    return createSharedConsumer(topic, name, null);
  }

  @Override
  public MessageConsumer createSharedConsumer(Topic topic, String name, String selector)
      throws JMSException {
    return subscribe(topic, selector, Subscription.shared(name));
  }

  @Override
  public MessageConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
    return createSharedDurableConsumer(topic, name, null);
  }

  @Override
  public MessageConsumer createSharedDurableConsumer(Topic topic, String name, String selector)
      throws JMSException {
    return subscribe(topic, selector, Subscription.sharedDurable(name));
  }

  private TopicSubscriber subscribe(Topic topic, String selector, Subscription how)
      throws JMSException {
    check(Domain.TOPICS);
    Destinations.of(topic);
    checkName(how.name());
    return new MQTopicSubscriber(core, topic, selector, how);
  }

  @Override
  public void unsubscribe(String name) throws JMSException {
    check(Domain.TOPICS);
    checkName(name);
    core.unsubscribe(name);
  }

  private static void checkName(String name) throws JMSException {
    if (name == null || name.isEmpty()) {
      throw Problem.BAD_DESTINATION_NAME.exception("A subscription's name may not be empty.");
    }
  }

  @Override
  public QueueBrowser createBrowser(Queue queue) throws JMSException {
    return createBrowser(queue, null);
  }

  @Override
  public QueueBrowser createBrowser(Queue queue, String selector) throws JMSException {
    check(Domain.QUEUES);
    return new MQQueueBrowser(core, queue, selector);
  }
}
