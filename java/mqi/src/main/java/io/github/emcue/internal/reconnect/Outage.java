package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQRC_CHANNEL_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_HOST_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_MAX_CONNS_LIMIT_REACHED;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_STOPPING;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECTING;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_FAILED;
import static com.ibm.mq.constants.CMQC.MQRC_RESOURCE_PROBLEM;
import static com.ibm.mq.constants.CMQC.MQRC_STORAGE_NOT_AVAILABLE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.LinkListener;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.Result;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Dials on a thread of its own until a queue manager answers. So a wait may be cancelled at any
 * time, and the message of a get that was cut is restored even if the program makes no other call.
 */
final class Outage {
  /**
   * The reasons after which an attempt could succeed with no change to the client or its rights.
   */
  static final Set<Integer> MAY_PASS =
      Set.of(
          MQRC_CONNECTION_BROKEN,
          MQRC_HOST_NOT_AVAILABLE,
          MQRC_Q_MGR_NOT_AVAILABLE,
          MQRC_Q_MGR_QUIESCING,
          MQRC_Q_MGR_STOPPING,
          MQRC_CHANNEL_NOT_AVAILABLE,
          MQRC_MAX_CONNS_LIMIT_REACHED,
          MQRC_RESOURCE_PROBLEM,
          MQRC_STORAGE_NOT_AVAILABLE,
          // It comes from another address of a list, while the right one is down.
          MQRC_Q_MGR_NAME_ERROR);

  // A disconnect allows this much more, without delays, to learn how the last call ended.
  private static final int PARTING_ATTEMPTS = 3;
  private static final int PARTING_SECONDS = 5;

  private static final Result PARTED =
      Result.fail(MQRC_CONNECTION_BROKEN, "the program disconnected while it was reconnecting");

  /** A connection, or else why there will be none. */
  record Outcome(SocketLink link, Result failure) {}

  private final Policy policy;
  private final Break cut;
  private final long began;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private final Cancellation dialling = new Cancellation();
  private final CountDownLatch hurry = new CountDownLatch(1);
  private final AtomicInteger attempts;
  private volatile long partingBegan;
  private volatile Thread waiter;

  /** The attempts are those since a connection last proved sound, and began is a nanoTime. */
  Outage(Policy policy, Break cut, long began, int attempts) {
    this.policy = policy;
    this.cut = cut;
    this.began = began;
    this.attempts = new AtomicInteger(attempts);
  }

  /** Returns the break, which has its fate once there is a connection. */
  Break cut() {
    return cut;
  }

  long began() {
    return began;
  }

  int attempts() {
    return attempts.get();
  }

  void start(Dialer dialer, LinkListener listener, Result cause) {
    Runnable work =
        () -> {
          try {
            finish(dial(dialer, listener, cause));
          } catch (InterruptedException | RuntimeException | Error e) {
            finish(failed("it ended unexpectedly with " + e));
          }
        };
    Thread thread = new Thread(work, "emcue reconnection");
    thread.setDaemon(true);
    thread.start();
  }

  private Outcome dial(Dialer dialer, LinkListener listener, Result cause)
      throws InterruptedException {
    Result last = cause;
    int parting = 0;
    while (parting < PARTING_ATTEMPTS && !outcome.isDone()) {
      listener.on(Result.warn(MQRC_RECONNECTING, last.why()));
      if (hurry.await(
          Math.min(policy.delayAfter(attempts.get()).toNanos(), nanosLeft()), NANOSECONDS)) {
        parting++;
      }
      attempts.incrementAndGet();
      try {
        return new Outcome(dialer.dial(cut, dialling), null);
      } catch (ConnectException e) {
        last = e.result();
      }
      if (!MAY_PASS.contains(last.reason())) {
        return failed("the next was refused with " + last);
      }
      if (nanosLeft() <= 0) {
        return timedOut(last);
      }
    }
    return new Outcome(null, PARTED);
  }

  long nanosLeft() {
    return policy.timeout().toNanos() - (System.nanoTime() - began);
  }

  Outcome timedOut(Result last) {
    return failed(
        "it was not made again within the reconnection timeout, %d s; the last attempt gave %s"
            .formatted(policy.timeout().toSeconds(), last));
  }

  private static Outcome failed(String why) {
    return new Outcome(
        null, Result.fail(MQRC_RECONNECT_FAILED, "the connection broke, and " + why));
  }

  private void finish(Outcome reached) {
    if (!outcome.complete(reached) && reached.link() != null) {
      reached.link().abort();
    }
    LockSupport.unpark(waiter);
  }

  /** Waits for the outcome. With a cancellation, that or an interrupt ends the wait with null. */
  Outcome await(Cancellation cancellation) {
    Thread self = Thread.currentThread();
    waiter = self;
    if (cancellation != null) {
      cancellation.onCancel(() -> LockSupport.unpark(self));
    }
    boolean interrupted = false;
    while (!outcome.isDone()) {
      interrupted |= Thread.interrupted();
      if (cancellation != null && (interrupted || cancellation.isCancelled())) {
        break;
      }
      long partingLeft = SECONDS.toNanos(PARTING_SECONDS) - (System.nanoTime() - partingBegan);
      if (hurry.getCount() > 0) {
        LockSupport.park(this);
      } else if (partingLeft > 0) {
        LockSupport.parkNanos(this, partingLeft);
      } else {
        stop(PARTED);
      }
    }
    waiter = null;
    if (interrupted) {
      self.interrupt();
    }
    return outcome.getNow(null);
  }

  /** Says that the program is disconnecting, and so cannot wait for long. */
  void part() {
    if (hurry.getCount() > 0) {
      partingBegan = System.nanoTime();
      hurry.countDown();
      LockSupport.unpark(waiter);
    }
  }

  /** Ends the attempts, and any connection that they have made. */
  void stop(Result why) {
    finish(new Outcome(null, why));
    dialling.cancel();
    hurry.countDown();
    SocketLink link = outcome.join().link();
    if (link != null) {
      link.abort();
    }
  }
}
