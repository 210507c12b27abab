package io.github.emcue.internal.format;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.UnsupportedEncodingException;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the character set that a CCSID names, and the reverse.
 *
 * <p>Unicode and the single-byte sets give the same bytes as the queue manager's conversion. Other
 * sets are the JDK's.
 */
public final class Ccsid {
  /** The CCSID of UTF-8. */
  public static final int UTF8 = 1208;

  private static final int UTF16 = 1200;
  private static final int UTF16_BIG_ENDIAN = 1201;
  private static final int UTF16_LITTLE_ENDIAN = 1202;
  private static final Pattern NUMBERED = Pattern.compile("(?i)(?:cp|(?:x-)?ibm-?)?(\\d{1,5})");
  private static final Map<Integer, Charset> FOUND = new ConcurrentHashMap<>();

  /** For each of the queue manager's multi-byte sets, the JDK's that is nearest to it. */
  private static final Map<Integer, String> MULTI_BYTE =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry(932, "windows-31j"),
              Map.entry(943, "windows-31j"),
              Map.entry(5039, "windows-31j"),
              Map.entry(954, "x-eucJP-Open"),
              Map.entry(5050, "x-eucJP-Open"),
              Map.entry(33722, "x-eucJP-Open"),
              Map.entry(1381, "GB2312"),
              Map.entry(1383, "GB2312"),
              Map.entry(1386, "GBK"),
              Map.entry(1392, "GB18030"),
              Map.entry(5488, "GB18030"),
              Map.entry(950, "x-windows-950"),
              Map.entry(1370, "x-windows-950"),
              Map.entry(949, "EUC-KR"),
              Map.entry(970, "EUC-KR"),
              Map.entry(1363, "x-windows-949")));

  /** Common names that no CCSID above leads to. */
  private static final Map<String, Integer> OTHER_NAMES =
      Map.of(
          "UTF-8", UTF8,
          "UTF-16", UTF16,
          "UTF-16BE", UTF16_BIG_ENDIAN,
          "UTF-16LE", UTF16_LITTLE_ENDIAN,
          "Shift_JIS", 943,
          "EUC-JP", 954,
          "Big5", 950,
          "KOI8-R", 878,
          "ISO-8859-13", 921);

  private Ccsid() {}

  /** Reports whether a CCSID is UTF-16 in the byte order that an encoding gives. */
  public static boolean isUtf16(int ccsid) {
    return ccsid == UTF16 || ccsid == 13488 || ccsid == 17584;
  }

  /** Returns a CCSID's character set. The encoding gives UTF-16 its byte order. */
  public static Charset charset(int ccsid, int encoding) throws UnsupportedEncodingException {
    if (ccsid == UTF8) {
      return UTF_8;
    }
    if (isUtf16(ccsid)) {
      return NumericEncoding.integerOrder(encoding) == ByteOrder.BIG_ENDIAN
          ? new Utf16(UTF_16BE, UTF_16)
          : new Utf16(UTF_16LE, Charset.forName("x-UTF-16LE-BOM"));
    }
    Charset charset = FOUND.computeIfAbsent(ccsid, Ccsid::find);
    if (charset == null) {
      throw new UnsupportedEncodingException(
          "CCSID " + ccsid + " is not a character set that emcue or this JVM has");
    }
    return charset;
  }

  private static Charset find(int ccsid) {
    if (ccsid == UTF16_BIG_ENDIAN || ccsid == UTF16_LITTLE_ENDIAN) {
      return ccsid == UTF16_BIG_ENDIAN ? UTF_16BE : UTF_16LE;
    }
    for (String row : Pages.ROWS) {
      String[] cells = row.split("\t", 2);
      if ((" " + cells[0] + " ").contains(" " + ccsid + " ")) {
        int first = Integer.parseInt(cells[0].split(" ", 2)[0]);
        Charset namesake = inJdk(first);
        return new Page(namesake == null ? "x-IBM" + first : namesake.name(), cells[1]);
      }
    }
    return inJdk(ccsid);
  }

  private static Charset inJdk(int ccsid) {
    String name = MULTI_BYTE.getOrDefault(ccsid, String.format(Locale.ROOT, "cp%03d", ccsid));
    return Charset.isSupported(name) ? Charset.forName(name) : null;
  }

  /** Returns the CCSID that text gives, as a number or as the name of a Java character set. */
  public static int of(String text) throws UnsupportedEncodingException {
    String name = text.strip();
    Matcher numbered = NUMBERED.matcher(name);
    if (numbered.matches()) {
      return Integer.parseInt(numbered.group(1));
    }
    Charset charset;
    try {
      charset = Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new UnsupportedEncodingException("'" + text + "' is no CCSID or character set");
    }
    if (OTHER_NAMES.containsKey(charset.name())) {
      return OTHER_NAMES.get(charset.name());
    }
    for (Map.Entry<Integer, String> set : MULTI_BYTE.entrySet()) {
      if (set.getValue().equals(charset.name())) {
        return set.getKey();
      }
    }
    return charset.aliases().stream()
        .map(NUMBERED::matcher)
        .filter(alias -> alias.matches() && alias.group().startsWith("cp"))
        .mapToInt(alias -> Integer.parseInt(alias.group(1)))
        .min()
        .orElseThrow(() -> new UnsupportedEncodingException("'" + text + "' has no CCSID"));
  }

  /** UTF-16 that is written with no byte order mark, and obeys one when it is read. */
  private static final class Utf16 extends Charset {
    private final Charset written;
    private final Charset read;

    Utf16(Charset written, Charset read) {
      super(written.name(), null);
      this.written = written;
      this.read = read;
    }

    @Override
    public boolean contains(Charset other) {
      return written.contains(other);
    }

    @Override
    public CharsetDecoder newDecoder() {
      return read.newDecoder();
    }

    @Override
    public CharsetEncoder newEncoder() {
      return written.newEncoder();
    }
  }
}
