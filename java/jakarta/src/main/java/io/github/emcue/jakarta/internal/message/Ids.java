package io.github.emcue.jakarta.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Turns message, correlation and group ids between JMS's strings and the MQMD's bytes. */
public final class Ids {
  private static final String PREFIX = "ID:";

  private Ids() {}

  /** Returns {@code ID:} and the bytes in hexadecimal. */
  public static String text(byte[] id) {
    return PREFIX + HexFormat.of().formatHex(id);
  }

  /** Reports whether an id stands for bytes. Another provider's may start with ID: and not. */
  public static boolean isHex(String id) {
    if (!id.startsWith(PREFIX) || (id.length() - PREFIX.length()) % 2 != 0) {
      return false;
    }
    for (int at = PREFIX.length(); at < id.length(); at++) {
      if (!HexFormat.isHexDigit(id.charAt(at))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the bytes that an id stands for, or else its UTF-8. */
  public static byte[] bytes(String id) {
    return isHex(id)
        ? HexFormat.of().parseHex(id, PREFIX.length(), id.length())
        : id.getBytes(UTF_8);
  }

  /** Reports whether a field is all zeros. */
  public static boolean isNone(byte[] field) {
    for (byte b : field) {
      if (b != 0) {
        return false;
      }
    }
    return true;
  }
}
