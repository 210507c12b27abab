package com.ibm.mq.jakarta.jms;

import static jakarta.jms.Session.SESSION_TRANSACTED;

import com.ibm.msg.client.jakarta.jms.JmsContext;
import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.session.Sender;
import jakarta.jms.BytesMessage;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** A JMSContext: a session, on a connection that closes with the last of its contexts. */
final class MQContext extends MQRoot implements JmsContext {
  private static final long serialVersionUID = 1L;

  private final transient MQConnection connection;

  /** How many open contexts share the connection. */
  private final transient AtomicInteger sharers;

  private final int mode;
  private final transient ReentrantLock opening = new ReentrantLock();
  private final transient AtomicBoolean closed = new AtomicBoolean();

  /** It is made when it is first needed, so that a client id can be set until then. */
  private transient volatile MQSession session;

  private transient volatile Sender sender;
  private volatile boolean autoStart = true;

  private MQContext(MQConnection connection, AtomicInteger sharers, int mode) throws JMSException {
    super(connection);
    this.connection = connection;
    this.sharers = sharers;
    this.mode = MQSession.checkMode(mode);
    sharers.incrementAndGet();
  }

  /** Returns the first context of a connection, which it closes if the mode is not valid. */
  static JMSContext open(MQConnection connection, int sessionMode) {
    try {
      return new MQContext(connection, new AtomicInteger(), sessionMode);
    } catch (JMSException e) {
      Errors.run(connection::close);
      throw Errors.unchecked(e);
    }
  }

  private MQConnection connection() throws JMSException {
    if (closed.get()) {
      throw Problem.SESSION_CLOSED.exception("The JMSContext is closed.");
    }
    return connection;
  }

  private MQSession session() throws JMSException {
    opening.lock();
    try {
      if (session == null) {
        session = new MQSession(connection(), mode);
        sender = session.core.sender(null);
      }
      session.core.checkOpen();
      return session;
    } finally {
      opening.unlock();
    }
  }

  /** Returns what all the context's producers send through. */
  Sender sender() throws JMSException {
    session();
    return sender;
  }

  @Override
  public JMSContext createContext(int sessionMode) {
    return Errors.get(() -> new MQContext(connection(), sharers, sessionMode));
  }

  @Override
  public JMSProducer createProducer() {
    Errors.run(this::session);
    return new MQContextProducer(this);
  }

  @Override
  public String getClientID() {
    return Errors.get(() -> connection().getClientID());
  }

  @Override
  public void setClientID(String clientID) {
    Errors.run(() -> connection().setClientID(clientID));
    putAll(connection);
  }

  @Override
  public ConnectionMetaData getMetaData() {
    return Errors.get(() -> connection().getMetaData());
  }

  @Override
  public ExceptionListener getExceptionListener() {
    return Errors.get(() -> connection().getExceptionListener());
  }

  @Override
  public void setExceptionListener(ExceptionListener listener) {
    Errors.run(() -> connection().setExceptionListener(listener));
  }

  @Override
  public void start() {
    Errors.run(() -> connection().start());
  }

  @Override
  public void stop() {
    Errors.run(() -> connection().stop());
  }

  @Override
  public boolean getAutoStart() {
    Errors.run(this::connection);
    return autoStart;
  }

  @Override
  public void setAutoStart(boolean autoStart) {
    Errors.run(this::connection);
    this.autoStart = autoStart;
  }

  @Override
  public boolean getTransacted() {
    return getSessionMode() == SESSION_TRANSACTED;
  }

  @Override
  public int getSessionMode() {
    Errors.run(this::connection);
    return mode;
  }

  @Override
  public void close() {
    Errors.run(this::closeChecked);
  }

  private void closeChecked() throws JMSException {
    if (closed.get()) {
      return;
    }
    if (session != null) {
      session.close();
    }
    if (!closed.getAndSet(true) && sharers.decrementAndGet() == 0) {
      connection.close();
    }
  }

  @Override
  public Message createMessage() {
    return Errors.get(() -> session().createMessage());
  }

  @Override
  public BytesMessage createBytesMessage() {
    return Errors.get(() -> session().createBytesMessage());
  }

  @Override
  public MapMessage createMapMessage() {
    return Errors.get(() -> session().createMapMessage());
  }

  @Override
  public StreamMessage createStreamMessage() {
    return Errors.get(() -> session().createStreamMessage());
  }

  @Override
  public ObjectMessage createObjectMessage() {
    return Errors.get(() -> session().createObjectMessage());
  }

  @Override
  public ObjectMessage createObjectMessage(Serializable object) {
    return Errors.get(() -> session().createObjectMessage(object));
  }

  @Override
  public TextMessage createTextMessage() {
    return Errors.get(() -> session().createTextMessage());
  }

  @Override
  public TextMessage createTextMessage(String text) {
    return Errors.get(() -> session().createTextMessage(text));
  }

  @Override
  public void commit() {
    Errors.run(() -> session().commit());
  }

  @Override
  public void rollback() {
    Errors.run(() -> session().rollback());
  }

  @Override
  public void recover() {
    Errors.run(() -> session().recover());
  }

  @Override
  public void acknowledge() {
    Errors.run(() -> session().core.acknowledge());
  }

  @Override
  public Queue createQueue(String nameOrUri) {
    return Errors.get(() -> session().createQueue(nameOrUri));
  }

  @Override
  public Topic createTopic(String stringOrUri) {
    return Errors.get(() -> session().createTopic(stringOrUri));
  }

  @Override
  public TemporaryQueue createTemporaryQueue() {
    return Errors.get(() -> session().createTemporaryQueue());
  }

  @Override
  public TemporaryTopic createTemporaryTopic() {
    return Errors.get(() -> session().createTemporaryTopic());
  }

  @Override
  public QueueBrowser createBrowser(Queue queue) {
    return Errors.get(() -> session().createBrowser(queue));
  }

  @Override
  public QueueBrowser createBrowser(Queue queue, String selector) {
    return Errors.get(() -> session().createBrowser(queue, selector));
  }

  @Override
  public void unsubscribe(String name) {
    Errors.run(() -> session().unsubscribe(name));
  }

  @Override
  public JMSConsumer createConsumer(Destination destination) {
    return consumer(() -> session().createConsumer(destination));
  }

  @Override
  public JMSConsumer createConsumer(Destination destination, String selector) {
    return consumer(() -> session().createConsumer(destination, selector));
  }

  @Override
  public JMSConsumer createConsumer(Destination destination, String selector, boolean noLocal) {
    return consumer(() -> session().createConsumer(destination, selector, noLocal));
  }

  @Override
  public JMSConsumer createDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createDurableConsumer(topic, name));
  }

  @Override
  public JMSConsumer createDurableConsumer(
      Topic topic, String name, String selector, boolean noLocal) {
    return consumer(() -> session().createDurableConsumer(topic, name, selector, noLocal));
  }

  @Override
  public JMSConsumer createSharedConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedConsumer(topic, name));
  }

  @Override
  public JMSConsumer createSharedConsumer(Topic topic, String name, String selector) {
    return consumer(() -> session().createSharedConsumer(topic, name, selector));
  }

  @Override
  public JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name));
  }

  @Override
  public JMSConsumer createSharedDurableConsumer(Topic topic, String name, String selector) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name, selector));
  }

  private JMSConsumer consumer(Errors.Getter<MessageConsumer> create) {
    JMSConsumer consumer = new MQContextConsumer((MQMessageConsumer) Errors.get(create));
    if (autoStart) {
      start();
    }
    return consumer;
  }
}
