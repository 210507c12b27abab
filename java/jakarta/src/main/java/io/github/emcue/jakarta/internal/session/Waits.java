package io.github.emcue.jakarta.internal.session;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Condition;
import java.util.function.Supplier;

/** Waits for other threads, unless that would deadlock, as when two listeners close each other. */
final class Waits {
  /** How long a thread that has no more work is given to end. */
  private static final long END_MILLIS = 1000;

  private static final Map<Thread, Thread> WAITING_FOR = new ConcurrentHashMap<>();

  private Waits() {}

  /**
   * Waits until no thread is busy, or the busy one is this thread or is waiting for it. The caller
   * holds the condition's lock.
   */
  static void whileBusy(Condition changed, Supplier<Thread> busy) {
    Thread self = Thread.currentThread();
    try {
      for (Thread other = busy.get(); other != null; other = busy.get()) {
        // Recording comes first, so that at least one thread of a circle sees all of it.
        WAITING_FOR.put(self, other);
        if (leadsTo(other, self)) {
          return;
        }
        changed.awaitUninterruptibly();
      }
    } finally {
      WAITING_FOR.remove(self);
    }
  }

  private static boolean leadsTo(Thread first, Thread target) {
    Set<Thread> seen = new HashSet<>();
    Thread next = first;
    while (next != null && seen.add(next)) {
      next = WAITING_FOR.get(next);
    }
    return seen.contains(target);
  }

  /** Starts a thread that does not keep the JVM alive. */
  static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Lets a thread end that has been told to. It may be null. */
  static void join(Thread thread) {
    if (thread == null || thread.equals(Thread.currentThread())) {
      return;
    }
    try {
      thread.join(END_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
