package io.github.emcue.internal.link;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A socket, or TLS on top of one. One thread may read while another writes. */
public interface ByteStream {
  /** Waits for a byte at least, and puts what has come in a heap buffer. It is false at the end. */
  boolean read(ByteBuffer into) throws IOException;

  /** Writes all that remains in a heap buffer. */
  void write(ByteBuffer from) throws IOException;
}
