package com.ibm.mq;

import io.github.emcue.internal.mqi.MQExceptions;
import java.util.Map;
import java.util.Objects;

/** Reads a program's table of settings. A value of the wrong type fails with the reason. */
record TypedTable(Map<?, ?> values, int reason) {
  /** Returns a value, or null if it is not set. */
  <T> T get(String key, Class<T> type) throws MQException {
    Object value = values.get(key);
    if (value != null && !type.isInstance(value)) {
      throw wrongType(key, type.getSimpleName());
    }
    return type.cast(value);
  }

  String text(String key) throws MQException {
    return Objects.toString(get(key, String.class), "");
  }

  /** Takes digits too, since such tables often come from a file of properties. */
  int number(String key, int unset) throws MQException {
    Object value = values.get(key);
    try {
      return value == null ? unset : Integer.parseInt(value.toString().strip());
    } catch (NumberFormatException e) {
      throw wrongType(key, "Integer");
    }
  }

  boolean flag(String key) {
    return Boolean.parseBoolean(String.valueOf(values.get(key)));
  }

  /** The value is left out, since it may be a password. */
  private MQException wrongType(String key, String type) {
    return MQExceptions.failure(reason, "the property '" + key + "' must be of type " + type, null);
  }
}
