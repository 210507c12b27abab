package io.github.emcue.tests.jms;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ListenerTest extends JmsFixture {
  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
  private final CountDownLatch release = new CountDownLatch(1);

  private Session listening;
  private MessageConsumer consumer;

  @BeforeEach
  void createConsumer() throws JMSException {
    listening = connection.createSession();
    consumer = listening.createConsumer(queue);
  }

  /** Returns once the listener is running, which it does until it is released. */
  private void holdListener(Step afterwards) throws JMSException {
    consumer.setMessageListener(
        message -> {
          events.add(text(message));
          await(release);
          events.add(thrownBy(afterwards));
        });
    send(queue, "held");
    assertEquals("held", take(events));
  }

  @Test
  void deliversInOrder() throws JMSException {
    send(queue, "a");
    consumer.setMessageListener(message -> events.add(text(message)));
    send(queue, "b", "c");
    assertEquals(List.of("a", "b", "c"), List.of(take(events), take(events), take(events)));
    consumer.close();
    assertHolds(queue);
  }

  @Test
  void deliversOnlyWhileStarted() throws JMSException {
    AtomicBoolean started = new AtomicBoolean();
    connection.stop();
    consumer.setMessageListener(message -> events.add(started.get()));
    send(queue, "a", "b");
    started.set(true);
    connection.start();
    assertEquals(true, take(events));
  }

  @Test
  void runsTheListenersOfASessionOneAtATime() throws JMSException {
    Queue other = newQueue();
    AtomicInteger running = new AtomicInteger();
    MessageListener listener =
        message -> {
          int now = running.incrementAndGet();
          Object failure = thrownBy(() -> send(listening, topic, "work"));
          running.decrementAndGet();
          events.add(now + " " + failure);
        };
    connection.stop();
    consumer.setMessageListener(listener);
    listening.createConsumer(other).setMessageListener(listener);
    connection.start();
    for (int i = 0; i < 10; i++) {
      send(queue, "a");
      send(other, "b");
    }
    for (int i = 0; i < 20; i++) {
      assertEquals("1 nothing", take(events));
    }
  }

  @Test
  void redeliversWhenTheListenerThrows() throws JMSException {
    AtomicInteger calls = new AtomicInteger();
    consumer.setMessageListener(
        message -> {
          events.add(message);
          if (calls.incrementAndGet() == 1) {
            throw new IllegalArgumentException("thrown by the test");
          }
        });
    send(queue, "a");
    assertEquals("a", text((Message) take(events)));
    assertDelivery((Message) take(events), "a", 2);
    consumer.close();
    assertHolds(queue);
  }

  @Test
  void goesOnWhenATransactedListenerThrows() throws JMSException {
    consumer.close();
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    transacted
        .createConsumer(queue)
        .setMessageListener(
            message -> {
              events.add(text(message));
              throw new IllegalArgumentException("thrown by the test");
            });
    send(queue, "a", "b");
    assertEquals(List.of("a", "b"), List.of(take(events), take(events)));
    transacted.close();
    assertHolds(queue, "a", "b");
  }

  @Test
  void receivesOnceTheListenerIsRemoved() throws JMSException {
    consumer.setMessageListener(events::add);
    assertNotNull(consumer.getMessageListener());
    consumer.setMessageListener(null);
    send(queue, "a");
    assertReceives(consumer, "a");
  }

  @Test
  void stopWaitsForTheListener() throws JMSException {
    holdListener(() -> send(listening, topic, "still works"));
    Future<?> stop = blocked(() -> connection.stop());
    release.countDown();
    result(stop);
    assertEquals("nothing", events.poll());
  }

  @Test
  void connectionCloseWaitsForTheListener() throws JMSException {
    holdListener(() -> listening.createTextMessage("still works"));
    Future<?> close = blocked(() -> connection.close());
    release.countDown();
    result(close);
    assertEquals("nothing", events.poll());
    session = connect(null).createSession();
    assertHolds(queue);
  }

  @Test
  void consumerCloseWaitsForTheListener() throws JMSException {
    holdListener(() -> send(listening, topic, "still works"));
    Future<?> close = blocked(() -> consumer.close());
    release.countDown();
    result(close);
    assertEquals("nothing", events.poll());
  }

  @Test
  void mayNotCloseOrStopWhatWouldWaitForIt() throws JMSException {
    consumer.setMessageListener(
        message -> {
          events.add(thrownBy(listening::close));
          events.add(thrownBy(connection::stop));
          events.add(thrownBy(connection::close));
        });
    send(queue, "a");
    for (int i = 0; i < 3; i++) {
      assertInstanceOf(IllegalStateException.class, take(events));
    }
  }
}
