package io.github.emcue.jakarta.internal.mapping;

import java.util.HexFormat;
import java.util.Locale;

/** The types of a map's or stream's values, with their dt attributes and their text. */
enum DataType {
  STRING("string", String.class),
  BOOLEAN("boolean", Boolean.class),
  BYTE("i1", Byte.class),
  SHORT("i2", Short.class),
  INT("i4", Integer.class),
  LONG("i8", Long.class),
  FLOAT("r4", Float.class),
  DOUBLE("r8", Double.class),
  CHAR("char", Character.class),
  BYTES("bin.hex", byte[].class);

  private static final DataType[] ALL = values();

  final String attribute;
  private final Class<?> type;

  DataType(String attribute, Class<?> type) {
    this.attribute = attribute;
    this.type = type;
  }

  static DataType of(Object value) {
    for (DataType candidate : ALL) {
      if (candidate.type.isInstance(value)) {
        return candidate;
      }
    }
    throw new IllegalArgumentException("no message holds a " + value.getClass());
  }

  /** Returns the type that a dt names. As in an MQRFH2, one that is unknown or null is text. */
  static DataType named(String attribute) {
    for (DataType candidate : ALL) {
      if (candidate.attribute.equalsIgnoreCase(attribute)) {
        return candidate;
      }
    }
    return "int".equalsIgnoreCase(attribute) ? LONG : STRING;
  }

  String format(Object value) {
    return switch (this) {
      case BOOLEAN -> (Boolean) value ? "1" : "0";
      case BYTES -> HexFormat.of().withUpperCase().formatHex((byte[]) value);
      default -> value.toString();
    };
  }

  /** Returns a value, or throws IllegalArgumentException if the text is not one. */
  Object parse(String text) {
    return switch (this) {
      case STRING -> text;
      case BOOLEAN -> parseBoolean(text.strip());
      case BYTE -> Byte.valueOf(text.strip());
      case SHORT -> Short.valueOf(text.strip());
      case INT -> Integer.valueOf(text.strip());
      case LONG -> Long.valueOf(text.strip());
      case FLOAT -> Float.valueOf(text.replace("INF", "Infinity"));
      case DOUBLE -> Double.valueOf(text.replace("INF", "Infinity"));
      case BYTES -> HexFormat.of().parseHex(text.strip());
      case CHAR -> {
        if (text.length() != 1) {
          throw new IllegalArgumentException("it is not one character");
        }
        yield text.charAt(0);
      }
    };
  }

  private static boolean parseBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "true" -> true;
      case "0", "false" -> false;
      default -> throw new IllegalArgumentException("it is neither 1 nor 0");
    };
  }
}
