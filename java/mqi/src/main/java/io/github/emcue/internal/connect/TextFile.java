package io.github.emcue.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;

/** Reads a file of settings, which is UTF-8 unless it has UTF-16's byte-order mark. */
final class TextFile {
  /** What stands for bytes that cannot be read. They do no harm in a comment. */
  private static final char UNREADABLE = '\uFFFD';

  private TextFile() {}

  static String read(InputStream in, int limit) throws IOException {
    byte[] bytes = in.readNBytes(limit + 1);
    if (bytes.length > limit) {
      throw new IOException("it is longer than the limit of " + limit + " bytes");
    }
    boolean marked = bytes.length > 0 && (bytes[0] == (byte) 0xFE || bytes[0] == (byte) 0xFF);
    String text = new String(bytes, marked ? UTF_16 : UTF_8).replace("\uFEFF", "");
    if (text.indexOf(0) >= 0 && !text.startsWith(ChannelTable.BINARY_MARK)) {
      throw new IOException(
          "it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8");
    }
    return text;
  }

  static boolean isDamaged(String value) {
    return value.indexOf(UNREADABLE) >= 0;
  }
}
