package io.github.emcue.tests.jms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import jakarta.jms.CompletionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompletionListenerTest extends JmsFixture {
  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

  private CompletionListener listener(Consumer<Message> action) {
    return new CompletionListener() {
      @Override
      public void onCompletion(Message message) {
        action.accept(message);
      }

      @Override
      public void onException(Message message, Exception exception) {
        events.add(exception);
      }
    };
  }

  @Test
  void completesInOrderOnAnotherThread() throws JMSException {
    Thread sender = Thread.currentThread();
    MessageProducer producer = session.createProducer(queue);
    String[] texts = IntStream.range(0, 20).mapToObj(Integer::toString).toArray(String[]::new);
    for (String text : texts) {
      producer.send(
          session.createTextMessage(text),
          listener(sent -> events.add(Thread.currentThread().equals(sender) ? "" : text(sent))));
    }
    for (String text : texts) {
      assertEquals(text, take(events));
    }
    assertHolds(queue, texts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"producer", "session", "connection"})
  void theListenerMayNotCloseWhatWouldWaitForIt(String what) throws JMSException {
    MessageProducer producer = session.createProducer(queue);
    AutoCloseable own =
        Map.of("producer", producer, "session", session, "connection", connection).get(what);
    producer.send(session.createMessage(), listener(sent -> events.add(thrownBy(own::close))));
    assertInstanceOf(IllegalStateException.class, take(events));
  }
}
