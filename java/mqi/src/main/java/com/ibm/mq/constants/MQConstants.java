package com.ibm.mq.constants;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Every constant, with look-ups between names and values. A filter is a regular expression that a
 * whole name must match, or null for any name.
 */
public abstract class MQConstants
    implements CMQC, CMQCFC, CMQXC, CMQBC, CMQPSC, CMQZC, MQPropertyIdentifiers {
  /** Holds the tables apart, so that only a program that looks something up pays for them. */
  private static final class Tables {
    static final Map<String, Object> VALUES = new TreeMap<>();
    static final Map<Object, List<String>> NAMES = new HashMap<>();

    static {
      try {
        for (Field field : MQConstants.class.getFields()) {
          VALUES.put(field.getName(), field.get(null));
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError("a public constant is unreadable", e);
      }
      VALUES.forEach(
          (name, value) -> NAMES.computeIfAbsent(key(value), k -> new ArrayList<>()).add(name));
    }
  }

  public MQConstants() {}

  /** Returns the names of a value, with slashes between them, or null if it has none. */
  public static String lookup(Object value, String filter) {
    Pattern pattern = pattern(filter);
    String names =
        Tables.NAMES.getOrDefault(key(value), List.of()).stream()
            .filter(pattern.asMatchPredicate())
            .collect(joining("/"));
    return names.isEmpty() ? null : names;
  }

  public static String lookup(int value, String filter) {
    return lookup(Integer.valueOf(value), filter);
  }

  /** Returns a completion code's name, or else its number. */
  public static String lookupCompCode(int compCode) {
    return Objects.toString(lookup(compCode, "MQCC_.*"), String.valueOf(compCode));
  }

  /** Returns the name of an MQI or PCF reason code, or else its number. */
  public static String lookupReasonCode(int reason) {
    return Objects.toString(lookup(reason, "MQRC(CF)?_.*"), String.valueOf(reason));
  }

  /** Returns a constant's value, or null if there is none of that name. */
  public static Object getValue(String name) {
    return Tables.VALUES.get(name);
  }

  /**
   * Returns the value of a constant that is an int.
   *
   * @throws NoSuchElementException if there is none of that name
   */
  public static int getIntValue(String name) {
    if (getValue(name) instanceof Integer value) {
      return value;
    }
    throw new NoSuchElementException(name + " is not an int constant");
  }

  /** Returns the names of the options that are set, such as {@code MQOO_INQUIRE | MQOO_OUTPUT}. */
  public static String decodeOptions(int options, String filter) {
    Pattern pattern = pattern(filter);
    StringJoiner names = new StringJoiner(" | ");
    Tables.VALUES.forEach(
        (name, value) -> {
          if (value instanceof Integer bits
              && bits != 0
              && (options & bits) == bits
              && pattern.matcher(name).matches()) {
            names.add(name);
          }
        });
    return names.toString();
  }

  private static Pattern pattern(String filter) {
    return Pattern.compile(filter == null ? ".*" : filter);
  }

  /** Makes arrays compare by their content. */
  private static Object key(Object value) {
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
