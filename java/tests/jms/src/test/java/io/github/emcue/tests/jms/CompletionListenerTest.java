package io.github.emcue.tests.jms;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import jakarta.jms.CompletionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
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
  @ValueSource(strings = {"commit", "rollback", "session", "connection"})
  void theseWaitForTheListener(String call) throws JMSException {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageProducer producer = transacted.createProducer(queue);
    CountDownLatch release = new CountDownLatch(1);
    producer.send(
        transacted.createMessage(),
        listener(
            sent -> {
              events.add("began");
              await(release);
              events.add("returned");
            }));
    assertEquals("began", take(events));
    Future<?> waiting = blocked(forbidden(transacted, producer).get(call));
    release.countDown();
    result(waiting);
    assertEquals("returned", events.poll());
  }

  @ParameterizedTest
  @ValueSource(strings = {"producer", "session", "connection"})
  void theListenerMayNotCallThese(String call) throws JMSException {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageProducer producer = transacted.createProducer(queue);
    Step step = forbidden(transacted, producer).get(call);
    producer.send(transacted.createMessage(), listener(sent -> events.add(thrownBy(step))));
    assertInstanceOf(IllegalStateException.class, take(events));
  }

  private Map<String, Step> forbidden(Session transacted, MessageProducer producer) {
    return Map.of(
        "commit", transacted::commit,
        "rollback", transacted::rollback,
        "producer", producer::close,
        "session", transacted::close,
        "connection", connection::close);
  }
}
