package io.github.emcue.tests.jms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProducerTest extends JmsFixture {
  @Test
  void setsTheHeadersOnBothSides() throws JMSException {
    Message sent = session.createTextMessage("a");
    long before = System.currentTimeMillis();
    session.createProducer(queue).send(sent, DeliveryMode.NON_PERSISTENT, 7, 60_000);
    long after = System.currentTimeMillis();
    Message received = next(session.createConsumer(queue));
    assertTrue(sent.getJMSMessageID().startsWith("ID:"));
    assertEquals(sent.getJMSMessageID(), received.getJMSMessageID());
    for (Message message : List.of(sent, received)) {
      assertEquals(queue, message.getJMSDestination());
      assertEquals(DeliveryMode.NON_PERSISTENT, message.getJMSDeliveryMode());
      assertEquals(7, message.getJMSPriority());
      assertTrue(before <= message.getJMSTimestamp() && message.getJMSTimestamp() <= after);
      long born = message.getJMSExpiration() - 60_000;
      assertTrue(before <= born && born <= after);
    }
  }

  @Test
  void aHigherPriorityComesFirst() throws JMSException {
    MessageProducer producer = session.createProducer(queue);
    for (int priority : new int[] {1, 9, 4}) {
      producer.setPriority(priority);
      producer.send(session.createTextMessage("p" + priority));
    }
    assertHolds(queue, "p9", "p4", "p1");
  }

  @Test
  void aDelayedMessageComesLaterThanOneThatHasExpired() throws JMSException {
    Queue other = newQueue();
    session.createProducer(other).send(session.createMessage(), DeliveryMode.PERSISTENT, 4, 1);
    MessageProducer producer = session.createProducer(queue);
    producer.setDeliveryDelay(300);
    long before = System.currentTimeMillis();
    producer.send(session.createTextMessage("delayed"));
    Message message = next(session.createConsumer(queue));
    assertTrue(message.getJMSDeliveryTime() >= before + 300);
    assertTrue(System.currentTimeMillis() >= before + 300);
    assertHolds(other);
  }

  @Test
  void anAnonymousProducerSendsAnywhere() throws JMSException {
    MessageConsumer subscriber = session.createConsumer(topic);
    MessageProducer producer = session.createProducer(null);
    producer.send(queue, session.createTextMessage("q"));
    producer.send(topic, session.createTextMessage("t"));
    assertNull(producer.getDestination());
    assertHolds(queue, "q");
    assertReceives(subscriber, "t");
  }

  @Test
  void refusesBadArguments() throws JMSException {
    Message message = session.createMessage();
    MessageProducer anonymous = session.createProducer(null);
    MessageProducer producer = session.createProducer(queue);
    assertThrows(UnsupportedOperationException.class, () -> anonymous.send(message));
    assertThrows(UnsupportedOperationException.class, () -> producer.send(topic, message));
    assertThrows(InvalidDestinationException.class, () -> anonymous.send(null, message));
    assertThrows(IllegalArgumentException.class, () -> producer.send(message, null));
    assertThrows(JMSException.class, () -> producer.setPriority(10));
    assertThrows(JMSException.class, () -> producer.setDeliveryMode(7));
    assertThrows(InvalidDestinationException.class, () -> session.createConsumer(null));
    assertThrows(InvalidDestinationException.class, () -> session.createBrowser(null));
  }
}
