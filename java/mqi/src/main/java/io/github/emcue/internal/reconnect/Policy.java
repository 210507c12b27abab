package io.github.emcue.internal.reconnect;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Where a link may reconnect, for how long it tries, and its delays, of which the last repeats. */
public record Policy(boolean sameQueueManager, Duration timeout, List<Delay> delays) {
  /** A fixed and a random part, in milliseconds. */
  public record Delay(long fixed, long random) {}

  /** Returns the wait after so many attempts. Most breaks are not the queue manager's. */
  Duration delayAfter(int attempts) {
    if (attempts == 0) {
      return Duration.ZERO;
    }
    Delay delay = delays.get(Math.min(attempts, delays.size()) - 1);
    return Duration.ofMillis(delay.fixed + ThreadLocalRandom.current().nextLong(delay.random + 1));
  }
}
