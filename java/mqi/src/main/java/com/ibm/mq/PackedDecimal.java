package com.ibm.mq;

import io.github.emcue.internal.format.NumericEncoding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Packed decimals, which have a digit in each half of a byte, and the sign in the last half. */
final class PackedDecimal {
  private PackedDecimal() {}

  static byte[] encode(long value, int size, int encoding) throws IOException {
    String digits = Long.toString(value).replace("-", "");
    int room = 2 * size - 1;
    if (digits.length() > room) {
      throw new IOException(value + " has more than the " + room + " digits that fit");
    }
    String halves = "0".repeat(room - digits.length()) + digits + (value < 0 ? "d" : "c");
    return ordered(HexFormat.of().parseHex(halves), encoding);
  }

  static long decode(ByteBuffer data, int encoding) throws IOException {
    byte[] bytes = new byte[data.remaining()];
    data.get(bytes);
    String halves = HexFormat.of().formatHex(ordered(bytes, encoding));
    if (!halves.matches("[0-9]+[a-f]")) {
      throw new IOException("the bytes " + halves + " are not a packed decimal");
    }
    long value = Long.parseLong(halves.substring(0, halves.length() - 1));
    return halves.endsWith("d") || halves.endsWith("b") ? -value : value;
  }

  private static byte[] ordered(byte[] bytes, int encoding) {
    if (!NumericEncoding.decimalReversed(encoding)) {
      return bytes;
    }
    byte[] reversed = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      reversed[i] = bytes[bytes.length - 1 - i];
    }
    return reversed;
  }
}
