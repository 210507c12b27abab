package io.github.emcue.internal.mqi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.emcue.internal.protocol.FixedText;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/** Converts between a descriptor's fields of fixed length and the Java values that show them. */
public final class DescriptorText {
  private static final DateTimeFormatter DATE = utc("uuuuMMdd");
  private static final DateTimeFormatter TIME = utc("HHmmssSS");
  private static final DateTimeFormatter BOTH = utc("uuuuMMdd HHmmssSS");

  private DescriptorText() {}

  /** Returns text, which may be null, as a field as long as the model. */
  public static byte[] field(String text, byte[] model) {
    return FixedText.field(text == null ? "" : text, model.length);
  }

  /** Returns bytes, which may be null, cut or padded with zeros to the model's length. */
  public static byte[] field(byte[] bytes, byte[] model) {
    return bytes == null ? new byte[model.length] : Arrays.copyOf(bytes, model.length);
  }

  /** Returns a field's text with its padding, all of it blanks. */
  public static String padded(byte[] field) {
    return new String(FixedText.field(FixedText.trimmed(field), field.length), UTF_8);
  }

  /** Returns a name, which may be null or padded, as the protocol wants it. */
  public static String name(String text) {
    return text == null ? "" : FixedText.trimmed(text.getBytes(UTF_8));
  }

  /** Returns a PutDate, which is empty for null. */
  public static String date(GregorianCalendar calendar) {
    return calendar == null ? "" : DATE.format(calendar.toInstant());
  }

  /** Returns a PutTime, which is empty for null. */
  public static String time(GregorianCalendar calendar) {
    return calendar == null ? "" : TIME.format(calendar.toInstant());
  }

  /** Returns the moment of a PutDate and PutTime, or null if they are blank or are not one. */
  public static GregorianCalendar calendar(String date, String time) {
    if (date.isBlank()) {
      return null;
    }
    try {
      LocalDateTime moment = LocalDateTime.parse(date + " " + time, BOTH);
      GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone("GMT"));
      calendar.setTimeInMillis(moment.toInstant(ZoneOffset.UTC).toEpochMilli());
      return calendar;
    } catch (DateTimeParseException e) {
      return null; // a program that sets its own context may put any text there
    }
  }

  private static DateTimeFormatter utc(String pattern) {
    return DateTimeFormatter.ofPattern(pattern).withZone(ZoneOffset.UTC);
  }
}
