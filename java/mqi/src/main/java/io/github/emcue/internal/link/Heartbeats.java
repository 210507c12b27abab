package io.github.emcue.internal.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.emcue.internal.protocol.ChannelCall;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The timing of heartbeats, and the one thread that sends them while any link needs it. */
final class Heartbeats {
  private static final long MOST_GRACE_SECONDS = 60;

  /** A beat may follow two looks after the last frame, which makes a third of the interval. */
  private static final long LOOKS_PER_INTERVAL = 6;

  private static ScheduledThreadPoolExecutor timer;
  private static int users;

  private Heartbeats() {}

  /** Returns how long the queue manager may be silent during a call, or zero for ever. */
  static Duration silenceLimit(ChannelCall agreed) {
    if (agreed == null) {
      return Duration.ZERO;
    }
    long millis = 1000 * (agreed.heartbeat + Math.min(agreed.heartbeat, MOST_GRACE_SECONDS));
    return Duration.ofMillis(
        agreed.failoverMillis > 0 ? Math.min(millis, agreed.failoverMillis) : millis);
  }

  static synchronized Future<?> start(FrameWriter writer, int intervalSeconds) {
    if (users++ == 0) {
      timer = new ScheduledThreadPoolExecutor(1, Heartbeats::newThread);
      timer.setRemoveOnCancelPolicy(true);
    }
    long period = 1000L * intervalSeconds / LOOKS_PER_INTERVAL;
    return timer.scheduleWithFixedDelay(writer::beat, period, period, MILLISECONDS);
  }

  static synchronized void stop(Future<?> beats) {
    beats.cancel(false);
    if (--users == 0) {
      timer.shutdown();
      timer = null;
    }
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "emcue heartbeats", 0, false);
    thread.setDaemon(true);
    // The thread may outlive the application whose connection started it.
    thread.setContextClassLoader(null);
    return thread;
  }
}
