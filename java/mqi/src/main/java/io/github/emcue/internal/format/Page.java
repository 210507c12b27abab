package io.github.emcue.internal.format;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * One of the queue manager's single-byte character sets. The JDK's own differ from them, above all
 * in writing a line feed as EBCDIC's NL.
 */
final class Page extends Charset {
  private static final char SUBSTITUTE = 0x1A;
  private static final char NEXT_LINE = 0x85;
  private static final char UNASSIGNED = 0xFFFD;
  private static final int EBCDIC_BLANK = 0x40;

  private final char[] characters = new char[256];

  /** Each character's byte, or -1. */
  private final short[] bytes = new short[Character.MAX_VALUE + 1];

  Page(String name, String digits) {
    super(name, null);
    Arrays.fill(bytes, (short) -1);
    for (short b = 0; b < characters.length; b++) {
      characters[b] = (char) HexFormat.fromHexDigits(digits, 4 * b, 4 * b + 4);
      if (characters[b] != UNASSIGNED) {
        bytes[characters[b]] = b;
      }
    }
    if (characters[EBCDIC_BLANK] == ' ' && bytes[NEXT_LINE] >= 0) {
      characters[bytes[NEXT_LINE]] = '\n';
    }
  }

  @Override
  public boolean contains(Charset other) {
    return equals(other);
  }

  @Override
  public CharsetDecoder newDecoder() {
    return new Decoder().replaceWith(String.valueOf(SUBSTITUTE));
  }

  @Override
  public CharsetEncoder newEncoder() {
    return new Encoder();
  }

  private final class Decoder extends CharsetDecoder {
    Decoder() {
      super(Page.this, 1, 1);
    }

    @Override
    protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
      while (in.hasRemaining()) {
        char c = characters[in.get(in.position()) & 0xFF];
        if (c == UNASSIGNED) {
          return CoderResult.unmappableForLength(1);
        }
        if (!out.hasRemaining()) {
          return CoderResult.OVERFLOW;
        }
        out.put(c);
        in.get();
      }
      return CoderResult.UNDERFLOW;
    }
  }

  private final class Encoder extends CharsetEncoder {
    Encoder() {
      super(Page.this, 1, 1, new byte[] {(byte) bytes[SUBSTITUTE]});
    }

    @Override
    protected CoderResult encodeLoop(CharBuffer in, ByteBuffer out) {
      while (in.hasRemaining()) {
        char c = in.charAt(0);
        if (Character.isHighSurrogate(c) && in.remaining() == 1) {
          break;
        }
        if (bytes[c] < 0) {
          boolean pair = Character.isHighSurrogate(c) && Character.isLowSurrogate(in.charAt(1));
          return CoderResult.unmappableForLength(pair ? 2 : 1);
        }
        if (!out.hasRemaining()) {
          return CoderResult.OVERFLOW;
        }
        out.put((byte) bytes[in.get()]);
      }
      return CoderResult.UNDERFLOW;
    }
  }
}
