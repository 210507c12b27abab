package io.github.emcue.tests.jms;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.DUPS_OK_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcknowledgementTest extends JmsFixture {
  @ParameterizedTest
  @ValueSource(ints = {AUTO_ACKNOWLEDGE, DUPS_OK_ACKNOWLEDGE})
  void automaticModesAcknowledgeAReceive(int mode) throws JMSException {
    send(queue, "a", "b");
    try (Session automatic = connection.createSession(mode)) {
      assertEquals(mode, automatic.getAcknowledgeMode());
      assertDelivery(next(automatic.createConsumer(queue)), "a", 1);
    }
    assertHolds(queue, "b");
  }

  @Test
  void acknowledgeCoversEveryMessageSoFar() throws JMSException {
    send(queue, "a", "b", "c");
    try (Session manual = connection.createSession(CLIENT_ACKNOWLEDGE)) {
      MessageConsumer consumer = manual.createConsumer(queue);
      next(consumer);
      next(consumer).acknowledge();
      next(consumer);
    }
    assertDelivery(next(session.createConsumer(queue)), "c", 2);
  }

  @Test
  void recoverRedeliversButKeepsWhatWasSent() throws JMSException {
    Queue out = newQueue();
    send(queue, "a", "b");
    Session manual = connection.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = manual.createConsumer(queue);
    assertReceives(consumer, "a", "b");
    send(manual, out, "sent");
    manual.recover();
    assertDelivery(next(consumer), "a", 2);
    assertDelivery(next(consumer), "b", 2);
    assertHolds(out, "sent");
  }

  @Test
  void acknowledgeOutlivesTheConsumerButNotTheSession() throws JMSException {
    send(queue, "a");
    Session manual = connection.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = manual.createConsumer(queue);
    Message message = next(consumer);
    consumer.close();
    message.acknowledge();
    manual.close();
    assertThrows(IllegalStateException.class, message::acknowledge);
    assertHolds(queue);
  }

  @Test
  void commitTakesEffectAsOne() throws JMSException {
    Queue out = newQueue();
    send(queue, "in");
    try (Session transacted = connection.createSession(true, AUTO_ACKNOWLEDGE)) {
      assertEquals(SESSION_TRANSACTED, transacted.getAcknowledgeMode());
      assertReceives(transacted.createConsumer(queue), "in");
      send(transacted, out, "out");
      assertHolds(out);
      transacted.commit();
    }
    assertHolds(queue);
    assertHolds(out, "out");
  }

  @Test
  void rollbackUndoesBoth() throws JMSException {
    Queue out = newQueue();
    send(queue, "in");
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = transacted.createConsumer(queue);
    for (int count = 1; count <= 3; count++) {
      Message message = next(consumer);
      assertDelivery(message, "in", count);
      message.acknowledge();
      send(transacted, out, "out");
      transacted.rollback();
    }
    transacted.commit();
    assertHolds(out);
  }

  @Test
  void closingTheConnectionRollsBack() throws JMSException {
    Queue out = newQueue();
    send(queue, "in");
    try (Connection other = connect(null)) {
      Session transacted = other.createSession(SESSION_TRANSACTED);
      assertReceives(transacted.createConsumer(queue), "in");
      send(transacted, out, "out");
    }
    assertHolds(queue, "in");
    assertHolds(out);
  }

  @Test
  void refusesTheCallsOfAnotherMode() throws JMSException {
    assertThrows(IllegalStateException.class, session::commit);
    assertThrows(IllegalStateException.class, session::rollback);
    assertThrows(
        IllegalStateException.class, connection.createSession(SESSION_TRANSACTED)::recover);
  }
}
