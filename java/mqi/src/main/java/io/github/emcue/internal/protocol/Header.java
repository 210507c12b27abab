package io.github.emcue.internal.protocol;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/** What begins every frame. Its length is the payload's. */
public record Header(int length, int kind, int flags, int verb, int id) {
  public static final int LENGTH = 12;

  /** The flag of a call that a cancel frame may follow. */
  public static final int CANCELLABLE = 1;

  /**
   * Takes a header from a buffer.
   *
   * @throws MalformedException if its length is beyond the protocol's limit
   */
  public static Header readFrom(ByteBuffer buffer) {
    int length = buffer.order(LITTLE_ENDIAN).getInt();
    Codec.require(
        length >= 0 && length <= Protocol.MAX_PAYLOAD,
        "a frame is longer than the protocol allows");
    return new Header(
        length,
        Byte.toUnsignedInt(buffer.get()),
        Byte.toUnsignedInt(buffer.get()),
        Short.toUnsignedInt(buffer.getShort()),
        buffer.getInt());
  }

  /** Returns the whole of a frame that has no payload. */
  public static ByteBuffer emptyFrame(int kind, int verb, int id) {
    ByteBuffer frame = ByteBuffer.allocate(LENGTH);
    new Header(0, kind, 0, verb, id).writeTo(frame);
    return frame.flip();
  }

  void writeTo(ByteBuffer buffer) {
    buffer.order(LITTLE_ENDIAN).putInt(length).put((byte) kind).put((byte) flags);
    buffer.putShort((short) verb).putInt(id);
  }
}
