package com.ibm.mq;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A message's data, with one cursor for reading and writing. A read that fails leaves it still. */
final class MessageBuffer extends InputStream {
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private byte[] bytes = new byte[0];
  private int length;
  private int cursor;

  int length() {
    return length;
  }

  int cursor() {
    return cursor;
  }

  /** Takes over an array as the data. */
  void replace(byte[] data) {
    bytes = data;
    length = data.length;
    cursor = 0;
  }

  byte[] toByteArray() {
    return Arrays.copyOf(bytes, length);
  }

  void seek(int position) throws EOFException {
    if (position < 0 || position > length) {
      throw new EOFException(position + " is outside the message's " + length + " bytes");
    }
    cursor = position;
  }

  /** Makes room for that many bytes, and cuts the data if it is longer. */
  void resize(int size) {
    bytes = Arrays.copyOf(bytes, size);
    length = Math.min(length, size);
    cursor = Math.min(cursor, size);
  }

  /** Returns a view of the next bytes, and stays before them. */
  ByteBuffer peek(int count) throws EOFException {
    if (count < 0 || count > available()) {
      throw new EOFException(
          "MQJE086: cannot read " + count + " bytes, since " + available() + " are left");
    }
    return ByteBuffer.wrap(bytes, cursor, count).slice();
  }

  /** Returns a view of the next bytes, and moves past them. */
  ByteBuffer take(int count) throws EOFException {
    ByteBuffer view = peek(count);
    cursor += count;
    return view;
  }

  /** Returns a view through which to write the next bytes, and moves past them. */
  ByteBuffer extend(int count) throws IOException {
    if (count > MAX_LENGTH - cursor) {
      throw new IOException("a message's buffer holds at most " + MAX_LENGTH + " bytes");
    }
    if (cursor + count > bytes.length) {
      long doubled = Math.min(2L * bytes.length, MAX_LENGTH);
      bytes = Arrays.copyOf(bytes, (int) Math.max(cursor + count, doubled));
    }
    length = Math.max(length, cursor + count);
    return take(count);
  }

  @Override
  public int available() {
    return length - cursor;
  }

  @Override
  public int read() {
    return cursor < length ? Byte.toUnsignedInt(bytes[cursor++]) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int wanted) throws IOException {
    int count = Math.min(wanted, available());
    take(count).get(target, offset, count);
    return count == 0 && wanted > 0 ? -1 : count;
  }
}
