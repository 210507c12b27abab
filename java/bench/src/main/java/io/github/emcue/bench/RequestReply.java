package io.github.emcue.bench;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The program that is measured: one requester and one responder, in plain JMS. */
final class RequestReply {
  /** How the responder gets its requests, and whether the messages are persistent. */
  record Workload(boolean persistent, boolean listener) {
    @Override
    public String toString() {
      return (persistent ? "Persistent" : "Not persistent")
          + (listener ? ", listener" : ", receive");
    }
  }

  private static final int BODY_LENGTH = 2048;
  private static final long REPLY_TIMEOUT_MILLIS = 30_000;

  private final Workload workload;
  private volatile JMSException failure;

  RequestReply(Workload workload) {
    this.workload = workload;
  }

  /** Returns the round trips a second. */
  double measure(ConnectionFactory factory, Duration duration)
      throws JMSException, InterruptedException {
    Thread responder;
    double rate;
    try (Connection requests = factory.createConnection();
        Connection responses = factory.createConnection()) {
      responder = startResponder(responses);
      rate = request(requests, duration);
    }
    responder.join();
    return rate;
  }

  private double request(Connection connection, Duration duration) throws JMSException {
    Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
    Queue replies = session.createQueue("REPLIES");
    MessageProducer producer = producer(session, "REQUESTS");
    MessageConsumer consumer = session.createConsumer(replies);
    connection.start();

    SplittableRandom random = new SplittableRandom(1);
    byte[] body = new byte[BODY_LENGTH];
    long start = System.nanoTime();
    long trips = 0;
    long elapsed;
    do {
      random.nextBytes(body);
      BytesMessage request = session.createBytesMessage();
      request.writeBytes(body);
      request.setJMSReplyTo(replies);
      producer.send(request);
      Message reply = consumer.receive(REPLY_TIMEOUT_MILLIS);
      if (reply == null
          || !request.getJMSMessageID().equals(reply.getJMSCorrelationID())
          || !Arrays.equals(body, reply.getBody(byte[].class))) {
        throw new IllegalStateException("a reply is missing or wrong", failure);
      }
      trips++;
      elapsed = System.nanoTime() - start;
    } while (elapsed < duration.toNanos());
    return trips * 1e9 / elapsed;
  }

  /** Returns the thread that receives, which has nothing to do if a listener does that. */
  private Thread startResponder(Connection connection) throws JMSException {
    Session session =
        connection.createSession(
            workload.persistent() ? Session.SESSION_TRANSACTED : Session.AUTO_ACKNOWLEDGE);
    MessageProducer producer = producer(session, "REPLIES");
    MessageConsumer consumer = session.createConsumer(session.createQueue("REQUESTS"));
    Thread thread = new Thread(() -> receiveAll(consumer, session, producer), "responder");
    if (workload.listener()) {
      consumer.setMessageListener(request -> respond(request, session, producer));
    } else {
      thread.start();
    }
    connection.start();
    return thread;
  }

  private void receiveAll(MessageConsumer consumer, Session session, MessageProducer producer) {
    try {
      for (Message request = consumer.receive(); request != null; request = consumer.receive()) {
        respond(request, session, producer);
      }
    } catch (JMSException e) {
      // Closing may cause this. It matters only if a reply is then missing.
      failure = e;
    }
  }

  private void respond(Message request, Session session, MessageProducer producer) {
    try {
      BytesMessage reply = session.createBytesMessage();
      reply.writeBytes(request.getBody(byte[].class));
      reply.setJMSCorrelationID(request.getJMSMessageID());
      producer.send(reply);
      if (workload.persistent()) {
        session.commit();
      }
    } catch (JMSException e) {
      failure = e;
    }
  }

  private MessageProducer producer(Session session, String queue) throws JMSException {
    MessageProducer producer = session.createProducer(session.createQueue(queue));
    producer.setDeliveryMode(
        workload.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
    return producer;
  }
}
