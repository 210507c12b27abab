package io.github.emcue.internal.protocol;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Moves fields to or from a payload. Each method takes a field's value, and returns what the field
 * must hold afterwards, so one description serves both directions.
 */
abstract sealed class Codec permits Encoder, Decoder {
  /** Whether the payload has a call's outputs, and not its inputs. */
  abstract boolean reply();

  /** Whether to go on to a trailing field, which is sent only if it or a later one is set. */
  abstract boolean trailing(boolean set);

  abstract byte int8(byte value);

  abstract int int32(int value);

  abstract long int64(long value);

  abstract byte[] fixed(byte[] value, int length);

  abstract byte[] bytes(byte[] value);

  abstract String text(String value);

  abstract <T> List<T> list(List<T> values, int limit, Supplier<T> empty, UnaryOperator<T> element);

  abstract <T extends Fields> T structure(T value);

  final <T extends Fields> T record(T value) {
    value.fields(this);
    return value;
  }

  final boolean bool(boolean value) {
    return int8((byte) (value ? 1 : 0)) != 0;
  }

  final int size(int value) {
    int size = int32(value);
    require(size >= 0, "a size is negative");
    return size;
  }

  final <T extends Fields> T optional(T value, Supplier<T> empty) {
    if (!bool(value != null)) {
      return null;
    }
    return structure(value != null ? value : empty.get());
  }

  static boolean isSet(byte[] value) {
    for (byte b : value) {
      if (b != 0) {
        return true;
      }
    }
    return false;
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new MalformedException(otherwise);
    }
  }
}
