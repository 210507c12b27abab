package io.github.emcue.tests.ibm;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.emcue.jakarta.internal.error.Errors;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules of JMS that Artemis does not keep, so that the tests of plain JMS cannot have them. */
class StricterRulesTest extends SessionFixture {
  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

  private CompletionListener completing(Errors.Step step) {
    return new CompletionListener() {
      @Override
      public void onCompletion(Message message) {
        attempt(step);
      }

      @Override
      public void onException(Message message, Exception exception) {
        events.add(exception);
      }
    };
  }

  private void attempt(Errors.Step step) {
    try {
      step.run();
      events.add("done");
    } catch (JMSException e) {
      events.add(e);
    }
  }

  @Test
  void aBodyOfTheWrongClassComesAgainAsNew() throws JMSException {
    send(in, "a", "b");
    try (JMSContext context = factory.createContext()) {
      for (int i = 0; i < 2; i++) {
        JMSConsumer consumer = context.createConsumer(in);
        assertThrows(
            MessageFormatRuntimeException.class, () -> consumer.receiveBody(Long.class, DEADLINE));
      }
      Message message = context.createConsumer(in).receive(DEADLINE);
      assertEquals("a", text(message));
      assertFalse(message.getJMSRedelivered());
      assertEquals(1, message.getIntProperty("JMSXDeliveryCount"));
    }
  }

  @Test
  void aListenerThatClosesItsConsumerStillAcknowledges() throws Exception {
    send(in, "a", "b");
    try (Session listening = connection.createSession()) {
      MessageConsumer consumer = listening.createConsumer(in);
      consumer.setMessageListener(message -> attempt(consumer::close));
      assertEquals("done", take(events));
    }
    assertEquals("b", text(next(session.createConsumer(in))));
  }

  @Test
  void aCompletionListenerMayNotEndItsTransaction() throws Exception {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageProducer producer = transacted.createProducer(out);
    producer.send(transacted.createMessage(), completing(transacted::commit));
    producer.send(transacted.createMessage(), completing(transacted::rollback));
    assertInstanceOf(IllegalStateException.class, take(events));
    assertInstanceOf(IllegalStateException.class, take(events));
  }

  @ParameterizedTest
  @ValueSource(strings = {"commit", "rollback", "producer", "session", "connection"})
  void theseWaitForCompletionListeners(String call) throws JMSException {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageProducer producer = transacted.createProducer(out);
    Map<String, Errors.Step> calls =
        Map.of(
            "commit", transacted::commit,
            "rollback", transacted::rollback,
            "producer", producer::close,
            "session", transacted::close,
            "connection", connection::close);
    Thread caller = Thread.currentThread();
    AtomicBoolean called = new AtomicBoolean();
    BooleanSupplier waiting = () -> called.get() && caller.getState() == Thread.State.WAITING;
    producer.send(transacted.createMessage(), completing(() -> eventually("it waited", waiting)));
    called.set(true);
    calls.get(call).run();
    assertEquals("done", events.poll());
  }

  @Test
  void aTemporaryQueueEndsWithItsConnection() throws JMSException {
    Queue temporary;
    try (Connection owner = connect()) {
      temporary = owner.createSession().createTemporaryQueue();
    }
    assertThrows(InvalidDestinationException.class, () -> send(temporary, "a"));
  }

  @Test
  void anUnknownSessionModeIsRefused() {
    assertThrows(JMSException.class, () -> connection.createSession(99));
    assertThrows(JMSRuntimeException.class, () -> factory.createContext(99));
  }
}
