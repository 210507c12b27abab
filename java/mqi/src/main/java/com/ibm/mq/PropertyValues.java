package com.ibm.mq;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.Property;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Converts the values of properties to and from the wire, and between Java's types. */
final class PropertyValues {
  private static final List<Class<?>> INTEGERS =
      List.of(Byte.class, Short.class, Integer.class, Long.class);

  private PropertyValues() {}

  /** Returns a property that has only its type and value. */
  static Property encode(Object value, Object source) throws MQException {
    if (value == null) {
      return typed(CMQC.MQTYPE_NULL, new byte[0]);
    } else if (value instanceof String text) {
      return typed(CMQC.MQTYPE_STRING, text.getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      return typed(CMQC.MQTYPE_BYTE_STRING, bytes.clone());
    } else if (value instanceof Boolean flag) {
      return typed(CMQC.MQTYPE_BOOLEAN, room(4).putInt(flag ? 1 : 0).array());
    } else if (value instanceof Byte number) {
      return typed(CMQC.MQTYPE_INT8, new byte[] {number});
    } else if (value instanceof Short number) {
      return typed(CMQC.MQTYPE_INT16, room(2).putShort(number).array());
    } else if (value instanceof Integer number) {
      return typed(CMQC.MQTYPE_INT32, room(4).putInt(number).array());
    } else if (value instanceof Long number) {
      return typed(CMQC.MQTYPE_INT64, room(8).putLong(number).array());
    } else if (value instanceof Float number) {
      return typed(CMQC.MQTYPE_FLOAT32, room(4).putFloat(number).array());
    } else if (value instanceof Double number) {
      return typed(CMQC.MQTYPE_FLOAT64, room(8).putDouble(number).array());
    }
    String why = "a property cannot hold a " + value.getClass().getName();
    throw MQExceptions.failure(CMQC.MQRC_PROPERTY_TYPE_ERROR, why, source);
  }

  static Object decode(Property property) {
    ByteBuffer value = ByteBuffer.wrap(property.value).order(LITTLE_ENDIAN);
    return switch (property.type) {
      case CMQC.MQTYPE_NULL -> null;
      case CMQC.MQTYPE_STRING -> new String(property.value, UTF_8);
      case CMQC.MQTYPE_BOOLEAN -> value.getInt() != 0;
      case CMQC.MQTYPE_INT8 -> value.get();
      case CMQC.MQTYPE_INT16 -> value.getShort();
      case CMQC.MQTYPE_INT32 -> value.getInt();
      case CMQC.MQTYPE_INT64 -> value.getLong();
      case CMQC.MQTYPE_FLOAT32 -> value.getFloat();
      case CMQC.MQTYPE_FLOAT64 -> value.getDouble();
      default -> property.value.clone();
    };
  }

  /** Converts to and from strings, and widens numbers, as MQIMPO_CONVERT_TYPE does. */
  static <T> T convert(Object value, Class<T> type, Object source) throws MQException {
    if (type.isInstance(value)) {
      return type.cast(value);
    }
    if (type == String.class) {
      return type.cast(
          value instanceof byte[] bytes
              ? HexFormat.of().withUpperCase().formatHex(bytes)
              : value.toString());
    }
    if (value instanceof Float number && type == Double.class) {
      return type.cast(number.doubleValue());
    }
    Object number = value instanceof Boolean flag ? (Object) (byte) (flag ? 1 : 0) : value;
    int from = INTEGERS.indexOf(number.getClass());
    boolean widens = from >= 0 && from <= INTEGERS.indexOf(type);
    if (!widens && (!(value instanceof String) || type == byte[].class)) {
      String why = value.getClass().getSimpleName() + " cannot become " + type.getSimpleName();
      throw MQExceptions.failure(CMQC.MQRC_PROP_CONV_NOT_SUPPORTED, why, source);
    }
    try {
      return type.cast(parse(number.toString().strip(), type));
    } catch (NumberFormatException e) {
      String why = "the property's text is not a " + type.getSimpleName();
      throw MQExceptions.failure(CMQC.MQRC_PROP_NUMBER_FORMAT_ERROR, why, source);
    }
  }

  private static Object parse(String text, Class<?> type) {
    if (type == Byte.class) {
      return Byte.valueOf(text);
    } else if (type == Short.class) {
      return Short.valueOf(text);
    } else if (type == Integer.class) {
      return Integer.valueOf(text);
    } else if (type == Long.class) {
      return Long.valueOf(text);
    } else if (type == Float.class) {
      return Float.valueOf(text);
    } else if (type == Double.class) {
      return Double.valueOf(text);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new NumberFormatException();
    };
  }

  private static ByteBuffer room(int size) {
    return ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
  }

  private static Property typed(int type, byte[] value) {
    Property property = new Property();
    property.type = type;
    property.value = value;
    return property;
  }
}
