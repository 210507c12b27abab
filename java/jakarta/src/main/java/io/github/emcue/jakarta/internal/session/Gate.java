package io.github.emcue.jakarta.internal.session;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;

/**
 * Keeps track of a session's deliveries in progress, and wakes the threads that wait for one.
 *
 * <p>Such a thread reads the version, then looks at what it depends on, and then waits only while
 * the version stays the same.
 */
final class Gate {
  /** A thread's leave to get and deliver one message. */
  record Pass(Thread thread, Receiver receiver) {}

  private final SharedLink link;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final List<Pass> passes = new ArrayList<>();
  private volatile Object version = new Object();

  Gate(SharedLink link) {
    this.link = link;
  }

  Object version() {
    return version;
  }

  boolean isAt(Object seen) {
    return version.equals(seen);
  }

  /** Makes every waiting thread look again. */
  void wake() {
    lock.lock();
    try {
      version = new Object();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
    link.endWait();
  }

  /** Waits for that long, or until the version is no longer the one seen. */
  void pause(Object seen, long millis) throws InterruptedException {
    lock.lock();
    try {
      long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
      while (isAt(seen) && nanos > 0) {
        nanos = changed.awaitNanos(nanos);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Returns a pass, or null if the receiver may not deliver now. */
  Pass enter(Receiver receiver) {
    lock.lock();
    try {
      if (!receiver.mayDeliver()) {
        return null;
      }
      Pass pass = new Pass(Thread.currentThread(), receiver);
      passes.add(pass);
      return pass;
    } finally {
      lock.unlock();
    }
  }

  void leave(Pass pass) {
    lock.lock();
    try {
      passes.remove(pass);
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Waits until no other thread is delivering for one of those receivers. */
  void awaitDeliveries(Predicate<Receiver> receivers) {
    lock.lock();
    try {
      Waits.whileBusy(changed, () -> otherThreadOf(receivers));
    } finally {
      lock.unlock();
    }
  }

  private Thread otherThreadOf(Predicate<Receiver> receivers) {
    for (Pass pass : passes) {
      if (!pass.thread().equals(Thread.currentThread()) && receivers.test(pass.receiver())) {
        return pass.thread();
      }
    }
    return null;
  }
}
