package io.github.emcue.tests.mapping;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.github.emcue.junit.QueueManager;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a session, the C peer, and the empty queues Q and REPLY. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Fixture {
  static final long WAIT = 20_000;

  @RegisterExtension final QueueManager manager = QueueManager.builder().build();

  Peer peer;
  Session session;
  private Connection connection;

  @BeforeAll
  void compilePeer(@TempDir Path folder) throws Exception {
    peer = new Peer(folder, manager);
  }

  @BeforeEach
  void connect() throws JMSException {
    manager.mqsc(
        "DEFINE QLOCAL(Q) REPLACE\nDEFINE QLOCAL(REPLY) REPLACE\nCLEAR QLOCAL(Q)\nCLEAR QLOCAL(REPLY)");
    connection = manager.connectionFactory(ConnectionFactory.class).createConnection();
    connection.start();
    session = connection.createSession();
  }

  @AfterEach
  void disconnect() throws JMSException {
    connection.close();
  }

  void send(String queue, Message message) throws JMSException {
    try (MessageProducer producer = session.createProducer(session.createQueue(queue))) {
      producer.send(message);
    }
  }

  <T extends Message> T receive(String queue, Class<T> type) throws JMSException {
    try (MessageConsumer consumer = session.createConsumer(session.createQueue(queue))) {
      return assertInstanceOf(type, consumer.receive(WAIT));
    }
  }
}
