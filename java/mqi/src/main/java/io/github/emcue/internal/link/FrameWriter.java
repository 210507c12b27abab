package io.github.emcue.internal.link;

import io.github.emcue.internal.protocol.Header;
import io.github.emcue.internal.protocol.Protocol;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Writes whole frames for the calling thread, for one that cancels, and for the heartbeat timer.
 */
final class FrameWriter {
  private final SocketStream socket;
  private final ByteStream stream;
  private final ReentrantLock lock = new ReentrantLock();
  private IOException failure;
  private boolean sentSinceBeat;

  FrameWriter(SocketStream socket, ByteStream stream) {
    this.socket = socket;
    this.stream = stream;
  }

  void send(ByteBuffer frame) throws IOException {
    lock.lock();
    try {
      if (failure != null) {
        throw failure;
      }
      stream.write(frame);
      sentSinceBeat = true;
    } catch (IOException e) {
      failure = e;
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /** Sends a frame that has no payload and gets no reply. */
  void signal(int kind, int verb, int id) {
    try {
      send(Header.emptyFrame(kind, verb, id));
    } catch (IOException e) {
      // A call meets the same failure, and can first read why the queue manager hung up.
    }
  }

  /** Sends a heartbeat if nothing has gone since the last time. It never waits. */
  void beat() {
    if (!lock.tryLock()) {
      return;
    }
    try {
      if (!sentSinceBeat && socket.hasRoom()) {
        signal(Protocol.KIND_NOTICE, Protocol.NOTICE_HEARTBEAT, 0);
      }
      sentSinceBeat = false;
    } catch (IOException e) {
      // The socket has closed, or descriptors are short and the next beat may fare better.
    } finally {
      lock.unlock();
    }
  }
}
