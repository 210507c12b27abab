package io.github.emcue.internal.link;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** A socket whose waits have time limits, and survive an interrupt. */
public final class SocketStream implements ByteStream {
  /** The JDK copies all of a heap buffer for each system call, however little that then moves. */
  private static final int LARGEST_TRANSFER = 128 << 10;

  private static final long NO_LIMIT = Long.MAX_VALUE;

  private final SocketChannel channel;
  private final Selector reading;

  /** It exists only while a write or a connect waits, since a selector costs two descriptors. */
  private volatile Selector writing;

  private volatile long limitNanos = NO_LIMIT;
  private volatile long limitBegan;
  private volatile boolean limitIsTotal;

  // These belong to the thread that reads.
  private final Spinner spinner = new Spinner();
  private Runnable onInterrupt;

  /** The last read took all that had come, so the next must expect to wait. */
  private boolean drained = true;

  /** Takes over a channel that is not yet connected, and closes it if that fails. */
  public SocketStream(SocketChannel channel) throws IOException {
    this.channel = channel;
    try {
      channel.configureBlocking(false);
      reading = Selector.open();
    } catch (IOException e) {
      release(channel);
      throw e;
    }
  }

  public SocketChannel channel() {
    return channel;
  }

  /** Limits all that is done from now on, taken together. */
  public void limitTotal(Duration limit) {
    limitBegan = System.nanoTime();
    limitNanos = limit.toNanos();
    limitIsTotal = true;
  }

  /** Limits each wait in which no byte moves. Zero means no limit. */
  void limitSilence(Duration limit) {
    limitNanos = limit.isZero() ? NO_LIMIT : limit.toNanos();
    limitIsTotal = false;
  }

  /** Says what a read does if its thread is interrupted, before it waits on. It may be null. */
  void onInterrupt(Runnable action) {
    onInterrupt = action;
  }

  public void connect(SocketAddress address) throws IOException {
    if (!channel.connect(address)) {
      do {
        awaitOutput(SelectionKey.OP_CONNECT);
      } while (!channel.finishConnect());
    }
    try {
      channel.register(reading, SelectionKey.OP_READ);
    } catch (ClosedSelectorException e) {
      throw closed(e);
    }
  }

  @Override
  public boolean read(ByteBuffer into) throws IOException {
    int end = into.limit();
    into.limit(Math.min(end, into.position() + LARGEST_TRANSFER));
    try {
      int count = 0;
      // Under a total limit each read goes through await, so that a flood of bytes cannot outlast
      // it.
      if (!limitIsTotal) {
        count = drained ? spinner.read(channel, into) : channel.read(into);
      }
      while (count == 0) {
        await(reading, onInterrupt);
        count = channel.read(into);
      }
      drained = into.hasRemaining();
      return count > 0;
    } finally {
      into.limit(end);
    }
  }

  @Override
  public void write(ByteBuffer from) throws IOException {
    int end = from.limit();
    while (from.position() < end) {
      if (channel.write(from.limit(Math.min(end, from.position() + LARGEST_TRANSFER))) == 0) {
        awaitOutput(SelectionKey.OP_WRITE);
      }
    }
  }

  /** Reports whether bytes have come, or the end of the stream has. */
  boolean hasInput() throws IOException {
    try {
      return reading.selectNow(key -> {}) > 0;
    } catch (ClosedSelectorException | CancelledKeyException e) {
      throw closed(e);
    }
  }

  /** Reports whether a short write would be done without waiting. */
  boolean hasRoom() throws IOException {
    try (Selector selector = Selector.open()) {
      channel.register(selector, SelectionKey.OP_WRITE);
      return selector.selectNow() > 0;
    }
  }

  private void awaitOutput(int operation) throws IOException {
    try (Selector selector = Selector.open()) {
      writing = selector;
      channel.register(selector, operation);
      await(selector, null);
    } catch (ClosedSelectorException e) {
      throw closed(e);
    } finally {
      writing = null;
    }
  }

  private void await(Selector selector, Runnable ifInterrupted) throws IOException {
    long began = limitIsTotal ? limitBegan : System.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        if (Thread.interrupted()) {
          interrupted = true;
          if (ifInterrupted != null) {
            ifInterrupted.run();
          }
        }
        long left = limitNanos - (System.nanoTime() - began);
        // The last look is for a process that was itself paused while the answer came.
        if (left <= 0 && (limitIsTotal || selector.selectNow(key -> {}) == 0)) {
          throw new SocketTimeoutException(
              "no answer came for " + NANOSECONDS.toMillis(limitNanos) + " ms");
        }
        long millis = limitNanos == NO_LIMIT ? 0 : NANOSECONDS.toMillis(left) + 1;
        if (left <= 0 || selector.select(key -> {}, millis) > 0) {
          return;
        }
      }
    } catch (ClosedSelectorException | CancelledKeyException e) {
      throw closed(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static IOException closed(RuntimeException cause) {
    IOException closed = new ClosedChannelException();
    closed.initCause(cause);
    return closed;
  }

  /** Hangs up from any thread, and ends the waits in progress. */
  public void close() {
    release(channel);
    release(reading);
    Selector selector = writing;
    if (selector != null) {
      release(selector);
    }
  }

  private static void release(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      // The descriptor is released all the same.
    }
  }
}
