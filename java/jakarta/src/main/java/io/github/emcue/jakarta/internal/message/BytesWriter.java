package io.github.emcue.jakarta.internal.message;

import io.github.emcue.internal.format.NumericEncoding;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The body that a program writes into a BytesMessage. It remembers where the numbers are, because
 * their encoding is not known until the message is sent.
 */
public final class BytesWriter implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A kind of number. */
  public enum Kind {
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    private final int size;

    Kind(int size) {
      this.size = size;
    }
  }

  private record Place(int offset, Kind kind) implements Serializable {}

  private byte[] data = new byte[0];
  private int length;
  private final List<Place> numbers = new ArrayList<>();

  /** Appends bytes. */
  public void write(byte[] bytes, int offset, int size) {
    Objects.checkFromIndexSize(offset, size, bytes.length);
    makeRoom(size);
    System.arraycopy(bytes, offset, data, length, size);
    length += size;
  }

  /** Appends a number, given as its bits. */
  public void write(Kind kind, long bits) {
    numbers.add(new Place(length, kind));
    makeRoom(kind.size);
    for (int shift = 8 * (kind.size - 1); shift >= 0; shift -= 8) {
      data[length++] = (byte) (bits >> shift);
    }
  }

  private void makeRoom(int size) {
    if (size > data.length - length) {
      data = Arrays.copyOf(data, Math.max(Math.addExact(length, size), 2 * data.length));
    }
  }

  /**
   * Returns a copy of the bytes, with the numbers in an encoding.
   *
   * @throws ArithmeticException if the encoding cannot hold one of them
   */
  public byte[] encoded(int encoding) {
    byte[] copy = Arrays.copyOf(data, length);
    if (encoding == NumericEncoding.NORMAL) {
      return copy;
    }
    ByteBuffer from = ByteBuffer.wrap(data);
    ByteBuffer integers = ByteBuffer.wrap(copy).order(NumericEncoding.integerOrder(encoding));
    ByteBuffer floats = ByteBuffer.wrap(copy).order(NumericEncoding.floatOrder(encoding));
    for (Place number : numbers) {
      int at = number.offset();
      switch (number.kind()) {
        case SHORT -> integers.putShort(at, from.getShort(at));
        case INT -> integers.putInt(at, from.getInt(at));
        case LONG -> integers.putLong(at, from.getLong(at));
        case FLOAT -> floats.putInt(at, NumericEncoding.floatBits(from.getFloat(at), encoding));
        case DOUBLE -> floats.putLong(at, NumericEncoding.doubleBits(from.getDouble(at), encoding));
      }
    }
    return copy;
  }
}
