package io.github.emcue.jakarta.internal.property;

import java.net.MalformedURLException;
import java.net.URL;
import java.util.HexFormat;
import java.util.Locale;

/** Converts property values between text, numbers and booleans. */
final class Conversions {
  private Conversions() {}

  /**
   * Returns a value, which is not null, as the given type.
   *
   * @throws IllegalArgumentException if it has no exact form in that type
   */
  static <T> T to(Class<T> type, Object value) {
    return type.cast(type.isInstance(value) ? value : convert(type, value));
  }

  private static Object convert(Class<?> type, Object value) {
    if (type == String.class) {
      return value instanceof byte[] bytes
          ? HexFormat.of().withUpperCase().formatHex(bytes)
          : value.toString();
    }
    String text = value.toString().strip();
    if (type == Boolean.class) {
      return toBoolean(text);
    } else if (type == URL.class) {
      return toUrl(text);
    } else if (type == byte[].class) {
      return HexFormat.of().parseHex(text);
    } else if (type == Character.class && text.length() == 1) {
      return text.charAt(0);
    }
    return toNumber(type, value instanceof Boolean yes ? (yes ? "1" : "0") : text);
  }

  private static Object toNumber(Class<?> type, String text) {
    if (type == Integer.class) {
      return Integer.valueOf(text);
    } else if (type == Long.class) {
      return Long.valueOf(text);
    } else if (type == Short.class) {
      return Short.valueOf(text);
    } else if (type == Byte.class) {
      return Byte.valueOf(text);
    } else if (type == Float.class) {
      return Float.valueOf(text);
    } else if (type == Double.class) {
      return Double.valueOf(text);
    }
    throw new IllegalArgumentException("not a " + type.getSimpleName());
  }

  private static boolean toBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw new IllegalArgumentException("not a boolean");
    };
  }

  @SuppressWarnings("deprecation") // URI refuses the spaces that people leave in a file's URL
  private static URL toUrl(String text) {
    try {
      return new URL(text);
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
