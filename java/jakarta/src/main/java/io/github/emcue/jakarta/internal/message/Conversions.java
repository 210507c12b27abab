package io.github.emcue.jakarta.internal.message;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.util.Arrays;
import java.util.Objects;

/**
 * The specification's table of the types that a property, map entry or stream item can be read as.
 * A null is read as the type's {@code valueOf(String)} reads it, so most throw unchecked
 * exceptions.
 */
public final class Conversions {
  private Conversions() {}

  public static boolean toBoolean(Object value) throws JMSException {
    return value instanceof Boolean b ? b : Boolean.parseBoolean(text(value, "boolean"));
  }

  public static byte toByte(Object value) throws JMSException {
    return value instanceof Byte b ? b : Byte.parseByte(text(value, "byte"));
  }

  public static short toShort(Object value) throws JMSException {
    return value instanceof Byte || value instanceof Short
        ? ((Number) value).shortValue()
        : Short.parseShort(text(value, "short"));
  }

  public static int toInt(Object value) throws JMSException {
    return value instanceof Integer || value instanceof Byte || value instanceof Short
        ? ((Number) value).intValue()
        : Integer.parseInt(text(value, "int"));
  }

  public static long toLong(Object value) throws JMSException {
    return value instanceof Long
            || value instanceof Integer
            || value instanceof Byte
            || value instanceof Short
        ? ((Number) value).longValue()
        : Long.parseLong(text(value, "long"));
  }

  public static float toFloat(Object value) throws JMSException {
    return value instanceof Float f ? f : Float.parseFloat(text(value, "float"));
  }

  public static double toDouble(Object value) throws JMSException {
    return value instanceof Double || value instanceof Float
        ? ((Number) value).doubleValue()
        : Double.parseDouble(text(value, "double"));
  }

  public static char toChar(Object value) throws JMSException {
    if (value == null) {
      throw new NullPointerException("a null cannot be read as a char");
    }
    if (value instanceof Character c) {
      return c;
    }
    throw refusal(value, "char");
  }

  public static String toText(Object value) throws JMSException {
    if (value instanceof byte[]) {
      throw refusal(value, "String");
    }
    return value == null ? null : value.toString();
  }

  /** Returns the array itself. */
  public static byte[] toBytes(Object value) throws JMSException {
    if (value == null || value instanceof byte[]) {
      return (byte[]) value;
    }
    throw refusal(value, "byte[]");
  }

  /** Returns a value that shares nothing with the one given. */
  public static Object copy(Object value) {
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  /** Returns a copy of part of an array. */
  public static byte[] part(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  /** Reports whether any property can have a value. */
  static boolean isPropertyValue(Object value) {
    return value == null
        || value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Byte
        || value instanceof Short
        || value instanceof Float
        || value instanceof Double;
  }

  /** Returns a copy of a value for a map or a stream, and refuses one that neither can hold. */
  public static Object item(Object value) throws JMSException {
    if (isPropertyValue(value) || value instanceof Character || value instanceof byte[]) {
      return copy(value);
    }
    throw Problem.BAD_VALUE_TYPE.exception(
        "A " + value.getClass().getTypeName() + " is no primitive, String or byte[].");
  }

  private static String text(Object value, String wanted) throws JMSException {
    if (value == null || value instanceof String) {
      return (String) value;
    }
    throw refusal(value, wanted);
  }

  private static JMSException refusal(Object value, String wanted) {
    return Problem.BAD_CONVERSION.exception(
        "A value of type "
            + value.getClass().getSimpleName()
            + " cannot be read as "
            + wanted
            + ".");
  }
}
