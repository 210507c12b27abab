package com.ibm.mq.headers.internal;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.protocol.Protocol;
import java.io.DataInput;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads the fields of structures, and counts their bytes, which one message must have room for. */
public final class Input {
  private static final int FIRST_READ = 8192;

  private final DataInput source;
  private final Representation representation;
  private int count;

  public Input(DataInput source, Representation representation) {
    this.source = source;
    this.representation = representation;
  }

  public Representation representation() {
    return representation;
  }

  public int count() {
    return count;
  }

  public int int32() throws IOException {
    return buffer(4).getInt();
  }

  public ByteBuffer buffer(int length) throws IOException {
    return ByteBuffer.wrap(bytes(length)).order(representation.order());
  }

  /** Takes memory only as bytes arrive, since the length may be damaged. */
  public byte[] bytes(int length) throws IOException {
    if (length < 0 || length > Protocol.MAX_MESSAGE_LENGTH - count) {
      throw new DamagedException(CMQC.MQRC_STRUC_LENGTH_ERROR, "a length is " + length);
    }
    byte[] bytes = new byte[0];
    try {
      while (bytes.length < length) {
        int done = bytes.length;
        bytes = Arrays.copyOf(bytes, Math.min(length, Math.max(FIRST_READ, 2 * done)));
        source.readFully(bytes, done, bytes.length - done);
      }
    } catch (EOFException e) {
      throw new DamagedException(CMQC.MQRC_INSUFFICIENT_DATA, "the data ends inside a structure");
    }
    count += length;
    return bytes;
  }
}
