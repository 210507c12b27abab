package io.github.emcue.internal.link;

import io.github.emcue.internal.protocol.Header;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Cuts a stream into frames. Memory is taken as bytes arrive, never because a length says so. */
final class FrameReader {
  private static final int FIRST_BUFFER = 8 << 10;
  private static final int LARGEST_KEPT_BUFFER = 512 << 10;

  private final ByteStream stream;

  /** What has come and has not been taken lies between its position and its limit. */
  private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER).flip();

  FrameReader(ByteStream stream) {
    this.stream = stream;
  }

  Header header() throws IOException {
    return Header.readFrom(take(Header.LENGTH));
  }

  /** Returns the next bytes, which are valid until more are taken. */
  ByteBuffer take(int length) throws IOException {
    if (buffer.remaining() < length) {
      fill(length);
    }
    ByteBuffer taken = buffer.slice(buffer.position(), length);
    buffer.position(buffer.position() + length);
    if (buffer.capacity() > LARGEST_KEPT_BUFFER && buffer.remaining() <= FIRST_BUFFER) {
      buffer = ByteBuffer.allocate(FIRST_BUFFER).put(buffer).flip();
    }
    return taken;
  }

  private void fill(int length) throws IOException {
    buffer.compact();
    try {
      while (buffer.position() < length) {
        if (!buffer.hasRemaining()) {
          int capacity = Math.min(2 * buffer.capacity(), length + FIRST_BUFFER);
          buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
        if (!stream.read(buffer)) {
          throw new EOFException("the queue manager closed it");
        }
      }
    } finally {
      buffer.flip();
    }
  }
}
