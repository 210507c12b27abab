package io.github.emcue.internal.protocol;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Makes the frames of one connection, in a buffer that it uses again. */
public final class Encoder extends Codec {
  private static final int FIRST_BUFFER = 8 << 10;
  private static final int LARGEST_KEPT_BUFFER = 512 << 10;

  private ByteBuffer buffer = allocate(FIRST_BUFFER);
  private boolean reply;
  private int limit;

  /**
   * Returns a call's frame, which is valid until the next.
   *
   * @throws MalformedException if the payload would be longer than limit, or a list too long
   */
  public ByteBuffer frame(int kind, int flags, int id, Call call, int limit) {
    start(false, limit);
    call.fields(this);
    return finish(kind, flags, call.verb(), id);
  }

  /** Returns the frame with which a queue manager would answer, for tests. */
  public ByteBuffer replyFrame(int id, Result result, Call call) {
    start(true, Protocol.MAX_PAYLOAD);
    structure(result);
    call.fields(this);
    return finish(Protocol.KIND_REPLY, 0, call.verb(), id);
  }

  private void start(boolean reply, int limit) {
    this.reply = reply;
    this.limit = limit;
    buffer.clear().position(Header.LENGTH);
  }

  private ByteBuffer finish(int kind, int flags, int verb, int id) {
    ByteBuffer frame = buffer.flip();
    new Header(frame.limit() - Header.LENGTH, kind, flags, verb, id).writeTo(frame);
    if (frame.capacity() > LARGEST_KEPT_BUFFER) {
      buffer = allocate(FIRST_BUFFER);
    }
    return frame.position(0);
  }

  private static ByteBuffer allocate(int capacity) {
    return ByteBuffer.allocate(capacity).order(LITTLE_ENDIAN);
  }

  private ByteBuffer room(int length) {
    long needed = (long) buffer.position() + length;
    require(needed - Header.LENGTH <= limit, "the call is longer than the connection allows");
    if (needed > buffer.capacity()) {
      // A few short fields follow a body, and must not double a buffer that just holds it.
      int capacity = Math.max((int) needed + FIRST_BUFFER, 2 * buffer.capacity());
      buffer = allocate(capacity).put(buffer.flip());
    }
    return buffer;
  }

  @Override
  boolean reply() {
    return reply;
  }

  @Override
  boolean trailing(boolean set) {
    return set;
  }

  @Override
  byte int8(byte value) {
    room(Byte.BYTES).put(value);
    return value;
  }

  @Override
  int int32(int value) {
    room(Integer.BYTES).putInt(value);
    return value;
  }

  @Override
  long int64(long value) {
    room(Long.BYTES).putLong(value);
    return value;
  }

  @Override
  byte[] fixed(byte[] value, int length) {
    require(value.length == length, "a field of fixed length has another");
    room(length).put(value);
    return value;
  }

  @Override
  byte[] bytes(byte[] value) {
    return fixed(value, int32(value.length));
  }

  @Override
  String text(String value) {
    bytes(value.getBytes(UTF_8));
    return value;
  }

  @Override
  <T> List<T> list(List<T> values, int limit, Supplier<T> empty, UnaryOperator<T> element) {
    require(int32(values.size()) <= limit, "a list is longer than the protocol allows");
    for (T value : values) {
      T unused = element.apply(value);
    }
    return values;
  }

  @Override
  <T extends Fields> T structure(T value) {
    int32(0);
    int start = buffer.position();
    value.fields(this);
    buffer.putInt(start - Integer.BYTES, buffer.position() - start);
    return value;
  }
}
