package io.github.emcue.jakarta.internal.session;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Runs a program's callbacks one at a time and in order, on a thread that starts with the first.
 */
final class Callbacks {
  /** The most callbacks that {@link #awaitRoom} lets wait. */
  private static final int MAX_PENDING = 10_000;

  private final String threadName;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();

  /** A callback stays at the head until it has returned. */
  private final Queue<Runnable> pending = new ArrayDeque<>();

  private volatile Thread thread;
  private boolean closed;

  Callbacks(String threadName) {
    this.threadName = threadName;
  }

  /** Says whether the caller is one of these callbacks. */
  boolean isCurrentThread() {
    return Thread.currentThread().equals(thread);
  }

  void add(Runnable callback) {
    lock.lock();
    try {
      pending.add(callback);
      if (thread == null) {
        thread = Waits.start(threadName, this::run);
      }
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  void awaitRoom() {
    awaitFewerThan(MAX_PENDING);
  }

  /** Waits until every callback has returned. */
  void drain() {
    awaitFewerThan(1);
  }

  private void awaitFewerThan(int count) {
    if (thread == null) {
      return;
    }
    lock.lock();
    try {
      Waits.whileBusy(changed, () -> pending.size() < count ? null : thread);
    } finally {
      lock.unlock();
    }
  }

  /** Lets the thread end once it has no callback left. It does not wait for a callback. */
  void close() {
    Thread idle;
    lock.lock();
    try {
      closed = true;
      idle = pending.isEmpty() ? thread : null;
      changed.signalAll();
    } finally {
      lock.unlock();
    }
    Waits.join(idle);
  }

  private void run() {
    for (Runnable callback = next(false); callback != null; callback = next(true)) {
      try {
        callback.run();
      } catch (Throwable e) {
        Log.warn("A listener threw on the thread " + threadName + ".", e);
      }
    }
  }

  private Runnable next(boolean oneReturned) {
    lock.lock();
    try {
      if (oneReturned) {
        pending.remove();
        changed.signalAll();
      }
      while (pending.isEmpty() && !closed) {
        changed.awaitUninterruptibly();
      }
      if (pending.isEmpty()) {
        thread = null;
      }
      return pending.peek();
    } finally {
      lock.unlock();
    }
  }
}
