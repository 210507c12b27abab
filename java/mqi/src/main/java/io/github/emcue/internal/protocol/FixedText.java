package io.github.emcue.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The text in a descriptor's fields of fixed length, such as an MD's ReplyToQ. */
public final class FixedText {
  private FixedText() {}

  /** Returns text as a field of that length, padded with blanks or cut. */
  public static byte[] field(String text, int length) {
    byte[] bytes = text.getBytes(UTF_8);
    byte[] field = Arrays.copyOf(bytes, length);
    Arrays.fill(field, Math.min(bytes.length, length), length, (byte) ' ');
    return field;
  }

  /** Returns a field's text, which ends at a zero, without its padding. */
  public static String trimmed(byte[] field) {
    int end = 0;
    while (end < field.length && field[end] != 0) {
      end++;
    }
    while (end > 0 && field[end - 1] == ' ') {
      end--;
    }
    return new String(field, 0, end, UTF_8);
  }
}
