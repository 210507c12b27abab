package io.github.emcue.internal.link;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * Looks for an answer before its thread sleeps, since waking a thread can cost more than a call to
 * a near queue manager does. Where answers are slow, or the cores are busy, it seldom looks.
 */
final class Spinner {
  private static final long LONGEST_NANOS = MICROSECONDS.toNanos(100);
  private static final int MOST_SKIPPED = 64;

  private int toSkip;
  private int penalty;

  /** Returns what a read gave, or 0 if the thread should sleep. */
  @SuppressWarnings("ThreadPriorityCheck") // The queue manager may need this core to answer.
  int read(SocketChannel channel, ByteBuffer into) throws IOException {
    if (toSkip > 0) {
      toSkip--;
      return 0;
    }
    long began = System.nanoTime();
    while (true) {
      Thread.yield();
      int count = channel.read(into);
      if (System.nanoTime() - began > LONGEST_NANOS) {
        toSkip = penalty;
        penalty = Math.min(2 * penalty + 1, MOST_SKIPPED);
        return count;
      }
      if (count != 0) {
        penalty /= 2;
        return count;
      }
    }
  }
}
