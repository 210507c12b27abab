package io.github.emcue.tests.ibm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.junit.Fault;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What happens when programs share a session among threads, as JMS says that they must not. */
class SessionThreadsTest extends SessionFixture {
  private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

  private static <T> Future<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  private static Set<Thread> clientThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("emcue-jms"))
        .collect(Collectors.toSet());
  }

  @Test
  void closingEndsTheConnectionsThreads() throws Exception {
    Set<Thread> before = clientThreads();
    connection.setExceptionListener(alarm -> seen.add(alarm.toString()));
    session.createConsumer(in).setMessageListener(message -> seen.add("received"));
    CompletionListener ignoring =
        new CompletionListener() {
          @Override
          public void onCompletion(Message message) {}

          @Override
          public void onException(Message message, Exception exception) {}
        };
    session.createProducer(in).send(session.createMessage(), ignoring);
    assertEquals("received", take(seen));
    Set<Thread> own = new HashSet<>(clientThreads());
    own.removeAll(before);
    assertEquals(3, own.size(), own::toString);

    connection.close();
    assertEquals(List.of(), own.stream().filter(Thread::isAlive).toList());
    assertEquals(List.of(), List.copyOf(seen));
  }

  @Test
  void closingWaitsForTheCompletionListenerOfASendInProgress() throws Exception {
    CompletionListener listener =
        new CompletionListener() {
          @Override
          public void onCompletion(Message message) {
            seen.add("depth " + qm.depth("IN"));
          }

          @Override
          public void onException(Message message, Exception exception) {
            seen.add(exception.toString());
          }
        };
    qm.inject(Fault.on("MQPUT").delay(Duration.ofMillis(500)));
    Future<Void> sending =
        start(
            () -> {
              session.createProducer(in).send(session.createMessage(), listener);
              return null;
            });
    eventually("the put has begun", () -> qm.pendingFaults() == 0);
    session.close();
    assertEquals(List.of("depth 1"), List.copyOf(seen));
    sending.get(DEADLINE, MILLISECONDS);
  }

  @Test
  void threadsSendAndReceiveOnOneSession() throws Exception {
    int count = 50;
    List<Future<Set<String>>> receivers = new ArrayList<>();
    for (Queue queue : List.of(in, out)) {
      MessageConsumer consumer = session.createConsumer(queue);
      receivers.add(
          start(
              () -> {
                Set<String> texts = new HashSet<>();
                for (int i = 0; i < count; i++) {
                  texts.add(text(consumer.receive()));
                }
                return texts;
              }));
    }
    for (int i = 0; i < count; i++) {
      send(in, "m" + i);
      send(out, "m" + i);
    }
    for (Future<Set<String>> receiver : receivers) {
      assertEquals(count, receiver.get(DEADLINE, MILLISECONDS).size());
    }
  }

  @Test
  void aListenersOwnReceiveDoesNotAcknowledgeItsMessage() throws Exception {
    MessageConsumer inner = session.createConsumer(out);
    send(out, "inner");
    send(in, "outer");
    session
        .createConsumer(in)
        .setMessageListener(
            message -> {
              seen.add(text(message));
              if (!Errors.get(message::getJMSRedelivered)) {
                seen.add(text(Errors.get(() -> next(inner))));
                throw new IllegalArgumentException("thrown by the test");
              }
            });
    assertEquals(List.of("outer", "inner", "outer"), List.of(take(seen), take(seen), take(seen)));
    assertEquals(0, qm.depth("OUT"));
  }

  @Test
  void aListenerCanStillReceiveWhileStopWaitsForIt() throws Exception {
    Thread stopper = Thread.currentThread();
    MessageConsumer inner = connection.createSession().createConsumer(out);
    send(out, "inner");
    send(in, "outer");
    session
        .createConsumer(in)
        .setMessageListener(
            message -> {
              seen.add(text(message));
              eventually("stop waited", () -> stopper.getState() == Thread.State.WAITING);
              seen.add(text(Errors.get(() -> next(inner))));
            });
    assertEquals("outer", take(seen));
    connection.stop();
    assertEquals("inner", seen.poll());
  }

  @Test
  void listenersTakeTurns() throws Exception {
    connection.stop();
    send(in, "in", "in", "in");
    send(out, "out", "out", "out");
    for (Queue queue : List.of(in, out)) {
      session.createConsumer(queue).setMessageListener(message -> seen.add(text(message)));
    }
    connection.start();
    for (int i = 0; i < 3; i++) {
      assertEquals(List.of("in", "out"), List.of(take(seen), take(seen)));
    }
  }

  @Test
  void listenersMayCloseEachOthersSessions() throws Exception {
    List<Session> sessions = List.of(connection.createSession(), connection.createSession());
    Phaser bothRunning = new Phaser(2);
    for (int i = 0; i < 2; i++) {
      Session other = sessions.get(1 - i);
      sessions
          .get(i)
          .createConsumer(i == 0 ? in : out)
          .setMessageListener(
              message -> {
                bothRunning.arriveAndAwaitAdvance();
                Errors.run(other::close);
                seen.add("closed");
              });
    }
    send(in, "a");
    send(out, "b");
    assertEquals(List.of("closed", "closed"), List.of(take(seen), take(seen)));
  }

  @Test
  void anInterruptEndsAReceiveAndLeavesTheSessionWorking() throws JMSException {
    MessageConsumer consumer = session.createConsumer(in);
    Thread.currentThread().interrupt();
    JMSException thrown = assertThrows(JMSException.class, consumer::receive);
    assertTrue(Thread.interrupted());
    assertInstanceOf(InterruptedException.class, thrown.getLinkedException());
    send(in, "a");
    assertEquals("a", text(next(consumer)));
  }
}
