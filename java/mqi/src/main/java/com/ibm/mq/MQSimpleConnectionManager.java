package com.ibm.mq;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * A pool of connections. While it is active, a disconnect leaves the connection here for the next
 * {@link MQQueueManager} that has the same settings. Its monitor is never held during I/O.
 */
public final class MQSimpleConnectionManager implements MQConnectionManager {
  /** Active while this is the default pool and {@link MQEnvironment} holds a token. */
  public static final int MODE_AUTO = 0;

  public static final int MODE_ACTIVE = 1;
  public static final int MODE_INACTIVE = 2;

  private record Unused(ConnectionRequest request, Link link, long sinceNanos) {}

  /** The most recently used is first. */
  private final Deque<Unused> unused = new ArrayDeque<>();

  private int inUse;
  private int mode = MODE_AUTO;
  private long timeoutMillis = 300_000;
  private int maxUnused = 10;
  private int maxConnections;
  private boolean expiring;

  public MQSimpleConnectionManager() {}

  public synchronized int getActive() {
    return mode;
  }

  public void setActive(int mode) {
    if (mode != MODE_AUTO && mode != MODE_ACTIVE && mode != MODE_INACTIVE) {
      throw new IllegalArgumentException(mode + " is not one of the MODE constants");
    }
    change(() -> this.mode = mode);
  }

  public synchronized long getTimeout() {
    return timeoutMillis;
  }

  /** Sets the milliseconds after which an unused connection ends. */
  public void setTimeout(long millis) {
    change(() -> timeoutMillis = millis);
  }

  public synchronized int getMaxUnusedConnections() {
    return maxUnused;
  }

  public void setMaxUnusedConnections(int limit) {
    change(() -> maxUnused = limit);
  }

  /** Is the older name of {@link #getMaxUnusedConnections}. */
  public int getHighThreshold() {
    return getMaxUnusedConnections();
  }

  public void setHighThreshold(int limit) {
    setMaxUnusedConnections(limit);
  }

  public synchronized int getMaxConnections() {
    return maxConnections;
  }

  /** Limits the connections in use and unused together. 0, the default, means no limit. */
  public void setMaxConnections(int limit) {
    change(() -> maxConnections = limit);
  }

  synchronized boolean isActive() {
    return mode == MODE_ACTIVE || (mode == MODE_AUTO && MQEnvironment.hasTokensFor(this));
  }

  /** Returns a link, which the caller must release or discard. */
  Link acquire(ConnectionRequest request) throws MQException {
    reserve();
    try {
      for (Link link = takeUnused(request); link != null; link = takeUnused(request)) {
        AwaitCall probe = new AwaitCall();
        probe.checkOnly = true;
        probe.options = CMQC.MQGMO_FAIL_IF_QUIESCING;
        if (!link.call(probe).failed()) {
          return link;
        }
        link.abort();
      }
      trim();
      return request.connect();
    } catch (MQException | RuntimeException e) {
      discard();
      throw e;
    }
  }

  /** Takes back a link that has no open object and no unit of work. */
  void release(ConnectionRequest request, Link link) {
    change(
        () -> {
          inUse--;
          unused.addFirst(new Unused(request, link, System.nanoTime()));
          if (!expiring) {
            expiring = true;
            Thread thread = new Thread(this::expire, "emcue connection pool");
            thread.setDaemon(true);
            thread.start();
          }
        });
  }

  /** Notes that a link in use has ended. */
  synchronized void discard() {
    inUse--;
  }

  /** Ends the unused connections that the settings no longer allow, oldest first. */
  void trim() {
    List<Link> surplus = new ArrayList<>();
    synchronized (this) {
      int room = maxConnections > 0 ? Math.min(maxUnused, maxConnections - inUse) : maxUnused;
      while (!unused.isEmpty() && (!isActive() || unused.size() > room || millisLeft() <= 0)) {
        surplus.add(unused.removeLast().link());
      }
      notifyAll();
    }
    surplus.forEach(link -> link.call(new DisconnectCall()));
  }

  private void change(Runnable change) {
    synchronized (this) {
      change.run();
    }
    trim();
  }

  private synchronized void reserve() throws MQException {
    if (maxConnections > 0 && inUse >= maxConnections) {
      String why = "all of the pool's " + maxConnections + " connections are in use";
      throw MQExceptions.failure(CMQC.MQRC_MAX_CONNS_LIMIT_REACHED, why, this);
    }
    inUse++;
  }

  private synchronized Link takeUnused(ConnectionRequest request) {
    for (Iterator<Unused> each = unused.iterator(); each.hasNext(); ) {
      Unused candidate = each.next();
      if (candidate.request().sameAs(request)) {
        each.remove();
        notifyAll();
        return candidate.link();
      }
    }
    return null;
  }

  /** Returns the time until the oldest unused connection ends. */
  private long millisLeft() {
    return timeoutMillis - NANOSECONDS.toMillis(System.nanoTime() - unused.getLast().sinceNanos());
  }

  /** Runs for as long as there are unused connections. */
  private void expire() {
    while (awaitExpiry()) {
      trim();
    }
  }

  private synchronized boolean awaitExpiry() {
    try {
      while (!unused.isEmpty() && millisLeft() > 0) {
        MILLISECONDS.timedWait(this, millisLeft());
      }
      expiring = !unused.isEmpty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      expiring = false;
    }
    return expiring;
  }
}
