package com.ibm.mq.constants;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Every constant, with look-ups between names and values. */
public abstract class MQConstants implements CMQC, CMQCFC, CMQXC, CMQBC, CMQPSC, CMQZC {
  /** Holds the table apart, so that only a program that looks something up pays for it. */
  private static final class Table {
    static final SortedMap<String, Object> VALUES = new TreeMap<>();

    static {
      try {
        for (Field field : MQConstants.class.getFields()) {
          VALUES.put(field.getName(), field.get(null));
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError("a public constant is unreadable", e);
      }
    }
  }

  public MQConstants() {}

  public static String lookup(int value, String filter) {
    String names =
        Table.VALUES.entrySet().stream()
            .filter(c -> c.getValue().equals(value) && c.getKey().matches(filter))
            .map(Map.Entry::getKey)
            .collect(joining("/"));
    return names.isEmpty() ? null : names;
  }

  public static String lookupCompCode(int compCode) {
    return Objects.toString(lookup(compCode, "MQCC_.*"), String.valueOf(compCode));
  }

  public static String lookupReasonCode(int reason) {
    return Objects.toString(lookup(reason, "MQRC(CF)?_.*"), String.valueOf(reason));
  }
}
