package io.github.emcue.internal.protocol;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Reads one payload. It may end between fields, and those that are missing are then zero. Fields
 * after the last known one are skipped. No length is believed until its bytes are seen to be there,
 * and nothing that is decoded points into the payload.
 */
final class Decoder extends Codec {
  private final ByteBuffer payload;
  private final boolean reply;

  Decoder(ByteBuffer payload, boolean reply) {
    this.payload = payload.order(LITTLE_ENDIAN);
    this.reply = reply;
  }

  private ByteBuffer holding(int length) {
    require(length >= 0 && length <= payload.remaining(), "a payload ends within a field");
    return payload;
  }

  @Override
  boolean reply() {
    return reply;
  }

  @Override
  boolean trailing(boolean set) {
    return true;
  }

  @Override
  byte int8(byte value) {
    return payload.hasRemaining() ? payload.get() : 0;
  }

  @Override
  int int32(int value) {
    return payload.hasRemaining() ? holding(Integer.BYTES).getInt() : 0;
  }

  @Override
  long int64(long value) {
    return payload.hasRemaining() ? holding(Long.BYTES).getLong() : 0;
  }

  @Override
  byte[] fixed(byte[] value, int length) {
    return payload.hasRemaining() ? take(length) : new byte[length];
  }

  @Override
  byte[] bytes(byte[] value) {
    return take(int32(0));
  }

  private byte[] take(int length) {
    ByteBuffer source = holding(length);
    byte[] taken = new byte[length];
    source.get(taken);
    return taken;
  }

  @Override
  String text(String value) {
    int length = int32(0);
    return length == 0 ? "" : new String(take(length), UTF_8);
  }

  @Override
  <T> List<T> list(List<T> values, int limit, Supplier<T> empty, UnaryOperator<T> element) {
    int count = size(0);
    require(count <= limit, "a list is longer than the protocol allows");
    // Every kind of element takes four bytes at least.
    require(count <= payload.remaining() / Integer.BYTES, "a payload ends within a list");
    List<T> decoded = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      decoded.add(element.apply(empty.get()));
    }
    return decoded;
  }

  @Override
  <T extends Fields> T structure(T value) {
    int length = int32(0);
    int end = holding(length).position() + length;
    int outerEnd = payload.limit();
    payload.limit(end);
    value.fields(this);
    payload.limit(outerEnd).position(end);
    return value;
  }
}
