package io.github.emcue.tests.jms;

import io.github.emcue.junit.QueueManager;
import jakarta.jms.ConnectionFactory;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A queue manager that ends with the JVM. */
final class EmcueProvider implements Provider {
  /** Queues are defined this many at a time, since each script starts a process. */
  private static final int BATCH = 100;

  private final QueueManager queueManager = QueueManager.start();
  private int queues;

  @Override
  public <T extends ConnectionFactory> T factory(Class<T> type) {
    return queueManager.connectionFactory(type);
  }

  @Override
  public String newQueue() {
    if (queues % BATCH == 0) {
      queueManager.mqsc(
          IntStream.range(queues, queues + BATCH)
              .mapToObj(number -> "DEFINE QLOCAL(Q" + number + ")\n")
              .collect(Collectors.joining()));
    }
    return "Q" + queues++;
  }
}
