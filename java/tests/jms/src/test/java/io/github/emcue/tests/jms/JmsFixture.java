package io.github.emcue.tests.jms;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a started connection, a session, an empty queue and an unused topic. */
abstract class JmsFixture {
  /** How long anything that must happen may take, in milliseconds. */
  static final long DEADLINE = 10_000;

  static final Provider PROVIDER = Provider.chosen();
  static final ConnectionFactory FACTORY = PROVIDER.factory(ConnectionFactory.class);

  /** Sent last, so that its arrival shows that nothing else is coming. */
  private static final String END = "end";

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  Connection connection;
  Session session;
  Queue queue;
  Topic topic;

  @BeforeEach
  void open() throws JMSException {
    connection = connect(null);
    session = connection.createSession();
    queue = newQueue();
    topic = session.createTopic(unique());
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable resource : resources) {
      resource.close();
    }
  }

  static String unique() {
    return "n" + UUID.randomUUID().toString().replace("-", "");
  }

  <T extends AutoCloseable> T closing(T resource) {
    resources.push(resource);
    return resource;
  }

  /** Returns a started connection. The client id may be null. */
  Connection connect(String clientID) throws JMSException {
    Connection opened = closing(FACTORY.createConnection());
    if (clientID != null) {
      opened.setClientID(clientID);
    }
    opened.start();
    return opened;
  }

  Queue newQueue() throws JMSException {
    return session.createQueue(PROVIDER.newQueue());
  }

  void send(Destination destination, String... texts) throws JMSException {
    send(session, destination, texts);
  }

  static void send(Session from, Destination destination, String... texts) throws JMSException {
    try (MessageProducer producer = from.createProducer(destination)) {
      for (String text : texts) {
        producer.send(from.createTextMessage(text));
      }
    }
  }

  /** Sends a message to the test's queue, and returns it as it is received. */
  <T extends Message> T roundTrip(Message message, Class<T> type) throws JMSException {
    try (MessageProducer producer = session.createProducer(queue);
        MessageConsumer consumer = session.createConsumer(queue)) {
      producer.send(message);
      return assertInstanceOf(type, next(consumer));
    }
  }

  static Message next(MessageConsumer consumer) throws JMSException {
    Message message = consumer.receive(DEADLINE);
    assertNotNull(message, "no message came");
    return message;
  }

  static String text(Message message) {
    return unchecked(() -> message.getBody(String.class));
  }

  static void assertReceives(MessageConsumer consumer, String... texts) throws JMSException {
    for (String text : texts) {
      assertEquals(text, text(next(consumer)));
    }
  }

  /** Checks that a queue holds just these messages, and removes them. */
  void assertHolds(Queue held, String... texts) throws JMSException {
    try (MessageConsumer consumer = session.createConsumer(held)) {
      assertReceivesOnly(consumer, held, texts);
    }
  }

  void assertReceivesOnly(MessageConsumer consumer, Destination from, String... texts)
      throws JMSException {
    assertReceives(consumer, texts);
    send(from, END);
    assertReceives(consumer, END);
  }

  static void assertDelivery(Message message, String text, int count) throws JMSException {
    assertEquals(text, text(message));
    assertEquals(count > 1, message.getJMSRedelivered());
    assertEquals(count, message.getIntProperty("JMSXDeliveryCount"));
  }

  static <T> T take(BlockingQueue<T> events) {
    T event = unchecked(() -> events.poll(DEADLINE, MILLISECONDS));
    assertNotNull(event, "nothing happened");
    return event;
  }

  static <T> T result(Future<T> future) {
    return unchecked(() -> future.get(DEADLINE, MILLISECONDS));
  }

  static void await(CountDownLatch latch) {
    assertTrue(unchecked(() -> latch.await(DEADLINE, MILLISECONDS)), "the latch stayed shut");
  }

  /** Starts work on another thread, and returns once that thread is waiting for something. */
  static <T> Future<T> blocked(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.start();
    long end = System.nanoTime() + MILLISECONDS.toNanos(DEADLINE);
    while (!isWaiting(thread)) {
      assertFalse(task.isDone(), "the work did not wait");
      assertTrue(System.nanoTime() < end, "the work never waited");
      Thread.onSpinWait();
    }
    return task;
  }

  static Future<?> blocked(Step step) {
    return blocked(
        () -> {
          step.run();
          return null;
        });
  }

  /** A thread that waits on a socket counts as running, so that shows only in its stack. */
  private static boolean isWaiting(Thread thread) {
    StackTraceElement[] stack = thread.getStackTrace();
    boolean onSocket =
        stack.length > 0
            && stack[0].isNativeMethod()
            && stack[0].getMethodName().matches("wait|poll|read0");
    Thread.State state = thread.getState();
    return onSocket || state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  interface Step {
    void run() throws Exception;
  }

  /** Returns what a step throws, or the text "nothing", for a listener to pass to the test. */
  static Object thrownBy(Step step) {
    try {
      step.run();
      return "nothing";
    } catch (Exception e) {
      return e;
    }
  }

  static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
