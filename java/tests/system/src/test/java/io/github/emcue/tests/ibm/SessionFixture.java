package io.github.emcue.tests.ibm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.junit.QueueManager;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;

/** Gives each test a queue manager of its own, with the queues IN and OUT. */
abstract class SessionFixture {
  /** How long anything that must happen may take, in milliseconds. */
  static final long DEADLINE = 10_000;

  @RegisterExtension
  final QueueManager qm =
      QueueManager.builder().mqsc("DEFINE QLOCAL(IN)\nDEFINE QLOCAL(OUT)").strict().build();

  private final Deque<Connection> connections = new ArrayDeque<>();

  MQConnectionFactory factory;
  Connection connection;
  Session session;
  Queue in;
  Queue out;

  @BeforeEach
  void open() throws JMSException {
    factory = qm.connectionFactory(MQConnectionFactory.class);
    connection = connect();
    session = connection.createSession();
    in = session.createQueue("IN");
    out = session.createQueue("OUT");
  }

  @AfterEach
  void closeConnections() throws JMSException {
    for (Connection opened : connections) {
      opened.close();
    }
  }

  /** Returns a started connection, with what the factory says by now. */
  Connection connect() throws JMSException {
    Connection opened = factory.createConnection();
    connections.push(opened);
    opened.start();
    return opened;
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

  static Message next(MessageConsumer consumer) throws JMSException {
    Message message = consumer.receive(DEADLINE);
    assertNotNull(message, "no message came");
    return message;
  }

  static String text(Message message) {
    return Errors.get(() -> message.getBody(String.class));
  }

  static <T> T take(BlockingQueue<T> events) throws InterruptedException {
    T event = events.poll(DEADLINE, MILLISECONDS);
    assertNotNull(event, "nothing happened");
    return event;
  }

  static void eventually(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + MILLISECONDS.toNanos(DEADLINE);
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < end, "it never happened that " + what);
      Thread.onSpinWait();
    }
  }

  static JMSException assertReason(int reason, Executable call) {
    JMSException thrown = assertThrows(JMSException.class, call);
    assertEquals(reason, Errors.reason(thrown), thrown::toString);
    return thrown;
  }
}
