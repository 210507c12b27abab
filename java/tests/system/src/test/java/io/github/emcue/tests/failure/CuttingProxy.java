package io.github.emcue.tests.failure;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A proxy on loopback that breaks connections, in the middle of a frame as often as not. */
final class CuttingProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** It is room to connect and restore, so that a client gets some work done. */
  private static final int FEWEST_BYTES = 500;

  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final Queue<Pair> pairs = new ConcurrentLinkedQueue<>();
  private final AtomicInteger cuts = new AtomicInteger();
  private volatile int target;
  private volatile Random random;
  private volatile int mostBytes;
  private volatile boolean halfOpen;
  private volatile Runnable onNextReply;

  CuttingProxy(int target) throws IOException {
    this.target = target;
    start(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  int cuts() {
    return cuts.get();
  }

  /** Sends new connections to another port. With 0 they are hung up on. */
  void leadTo(int port) {
    target = port;
  }

  /**
   * Cuts each new connection within so many bytes. If it may leave them half open, the queue
   * manager does not hear of half of the cuts.
   */
  void cutAtRandom(long seed, int mostBytes, boolean halfOpen) {
    this.mostBytes = mostBytes;
    this.halfOpen = halfOpen;
    random = new Random(seed);
  }

  void cutAll() {
    for (Pair pair = pairs.poll(); pair != null; pair = pairs.poll()) {
      pair.cut(true);
    }
  }

  /** Cuts the connection that was made before that many others. */
  void cut(int index) {
    pairs.toArray(Pair[]::new)[index].cut(true);
  }

  /** Cuts the connection on which the queue manager next answers, after doing something else. */
  void loseNextReply(Runnable first) {
    onNextReply = first;
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void start(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // A socket has closed, which is how each of these threads ends.
              }
            },
            "cutting proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket server;
      try {
        if (target == 0) {
          throw new IOException("there is nowhere to go");
        }
        server = new Socket(LOOPBACK, target);
      } catch (IOException e) {
        client.close();
        continue;
      }
      Pair pair = new Pair(client, server);
      pairs.add(pair);
      start(() -> pair.copy(client, server, false));
      start(() -> pair.copy(server, client, true));
    }
  }

  private final class Pair {
    private final Socket client;
    private final Socket server;
    private final AtomicLong bytesLeft = new AtomicLong(Long.MAX_VALUE);
    private final boolean tellServer;

    Pair(Socket client, Socket server) throws IOException {
      this.client = client;
      this.server = server;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      if (random != null) {
        bytesLeft.set(random.nextInt(FEWEST_BYTES, mostBytes));
      }
      tellServer = !halfOpen || random.nextBoolean();
    }

    void copy(Socket from, Socket to, boolean replies) throws IOException {
      byte[] bytes = new byte[8192];
      try {
        InputStream in = from.getInputStream();
        for (int count = in.read(bytes); count > 0; count = in.read(bytes)) {
          Runnable first = onNextReply;
          if (replies && first != null) {
            onNextReply = null;
            first.run();
            cuts.incrementAndGet();
            return;
          }
          long left = bytesLeft.getAndAdd(-count);
          to.getOutputStream().write(bytes, 0, (int) Math.max(0, Math.min(count, left)));
          if (left <= count) {
            cuts.addAndGet(left > 0 ? 1 : 0);
            return;
          }
        }
      } finally {
        cut(tellServer || bytesLeft.get() > 0);
      }
    }

    void cut(boolean bothEnds) {
      try {
        client.close();
        if (bothEnds) {
          server.close();
        }
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cutAll();
  }
}
