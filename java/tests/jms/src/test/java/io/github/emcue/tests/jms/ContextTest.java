package io.github.emcue.tests.jms;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatRuntimeException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The simplified API. */
class ContextTest extends JmsFixture {
  private JMSContext context;

  @BeforeEach
  void createContext() {
    context = closing(FACTORY.createContext());
  }

  @Test
  void sendsAndReceivesEachKindOfBody() {
    context
        .createProducer()
        .send(queue, "text")
        .send(queue, new byte[] {1, 2})
        .send(queue, Map.of("n", 1))
        .send(queue, Long.valueOf(7));
    JMSConsumer consumer = context.createConsumer(queue);
    assertEquals("text", consumer.receiveBody(String.class));
    assertArrayEquals(new byte[] {1, 2}, consumer.receiveBody(byte[].class, DEADLINE));
    assertEquals(Map.of("n", 1), consumer.receiveBody(Map.class, DEADLINE));
    assertEquals(7L, consumer.receiveBody(Long.class, DEADLINE));
    assertNull(consumer.receiveBodyNoWait(String.class));
  }

  @Test
  void theProducersOptionsOverrideTheMessages() throws JMSException {
    Message sent = context.createTextMessage("a");
    sent.setStringProperty("colour", "red");
    sent.setStringProperty("size", "big");
    JMSProducer producer =
        context
            .createProducer()
            .setProperty("colour", "blue")
            .setJMSCorrelationID("c")
            .setJMSType("t")
            .setJMSReplyTo(topic)
            .setPriority(8)
            .send(queue, sent);
    assertEquals(Set.of("colour"), producer.getPropertyNames());
    Message message = context.createConsumer(queue).receive(DEADLINE);
    assertEquals("blue", message.getStringProperty("colour"));
    assertEquals("big", message.getStringProperty("size"));
    assertEquals("c", message.getJMSCorrelationID());
    assertEquals("t", message.getJMSType());
    assertEquals(topic, message.getJMSReplyTo());
    assertEquals(8, message.getJMSPriority());
  }

  @Test
  void aBodyOfTheWrongClassCountsAsDeliveredInATransaction() throws JMSException {
    send(queue, "a", "b");
    JMSConsumer consumer = closing(context.createContext(SESSION_TRANSACTED)).createConsumer(queue);
    assertThrows(
        MessageFormatRuntimeException.class, () -> consumer.receiveBody(Long.class, DEADLINE));
    assertEquals("b", consumer.receiveBody(String.class, DEADLINE));
  }

  @Test
  void acknowledgesAndRecovers() throws JMSException {
    send(queue, "a");
    try (JMSContext manual = FACTORY.createContext(CLIENT_ACKNOWLEDGE)) {
      JMSConsumer consumer = manual.createConsumer(queue);
      assertDelivery(consumer.receive(DEADLINE), "a", 1);
      manual.recover();
      assertDelivery(consumer.receive(DEADLINE), "a", 2);
      manual.acknowledge();
    }
    assertHolds(queue);
  }

  @Test
  void withoutAutoStartItWaitsForStart() throws JMSException {
    send(queue, "a");
    context.setAutoStart(false);
    JMSConsumer consumer = context.createConsumer(queue);
    assertNull(consumer.receive(50));
    context.start();
    assertEquals("a", consumer.receiveBody(String.class, DEADLINE));
  }

  @Test
  void theConnectionLastsAsLongAsItsLastContext() throws JMSException {
    String id = unique();
    context.setClientID(id);
    JMSContext second = closing(context.createContext(AUTO_ACKNOWLEDGE));
    context.close();
    second.createProducer().send(queue, "a");
    assertEquals(id, second.getClientID());
    second.close();
    assertEquals(id, connect(id).getClientID());
  }

  @Test
  void throwsUncheckedExceptions() {
    JMSProducer producer = context.createProducer();
    assertThrows(InvalidDestinationRuntimeException.class, () -> producer.send(null, "a"));
    assertThrows(MessageFormatRuntimeException.class, () -> producer.send(queue, (Message) null));
    assertThrows(MessageFormatRuntimeException.class, () -> producer.setProperty("p", List.of()));
    assertThrows(JMSRuntimeException.class, () -> producer.setPriority(-1));
    assertThrows(InvalidSelectorRuntimeException.class, () -> context.createConsumer(queue, "= ="));
    assertThrows(IllegalStateRuntimeException.class, context::commit);
    context.close();
    assertThrows(IllegalStateRuntimeException.class, () -> context.createConsumer(queue));
  }
}
