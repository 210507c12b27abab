package io.github.emcue.internal.format;

import com.ibm.mq.constants.CMQC;
import java.nio.ByteOrder;

/** Says how an MQMD's Encoding lays out numbers. A part that is undefined counts as normal. */
public final class NumericEncoding {
  /** Java's own encoding: big-endian integers and decimals, and big-endian IEEE floats. */
  public static final int NORMAL =
      CMQC.MQENC_INTEGER_NORMAL | CMQC.MQENC_DECIMAL_NORMAL | CMQC.MQENC_FLOAT_IEEE_NORMAL;

  private static final int FLOAT_FRACTION_BITS = 24;
  private static final int DOUBLE_FRACTION_BITS = 56;
  private static final int EXPONENT_BITS = 7;
  private static final int EXPONENT_BIAS = 64;
  private static final int MAX_EXPONENT = 127;

  private NumericEncoding() {}

  /** Returns the byte order of integers and of UTF-16. */
  public static ByteOrder integerOrder(int encoding) {
    return order((encoding & CMQC.MQENC_INTEGER_MASK) == CMQC.MQENC_INTEGER_REVERSED);
  }

  /** Returns the byte order of floating-point numbers. */
  public static ByteOrder floatOrder(int encoding) {
    return order((encoding & CMQC.MQENC_FLOAT_MASK) == CMQC.MQENC_FLOAT_IEEE_REVERSED);
  }

  /** Reports whether packed decimals have their least significant byte first. */
  public static boolean decimalReversed(int encoding) {
    return (encoding & CMQC.MQENC_DECIMAL_MASK) == CMQC.MQENC_DECIMAL_REVERSED;
  }

  /**
   * Returns a float's bits, to be written in {@link #floatOrder}.
   *
   * @throws ArithmeticException if the encoding is System/390's, which has no such number
   */
  public static int floatBits(float value, int encoding) {
    return isS390(encoding)
        ? (int) toS390(value, FLOAT_FRACTION_BITS)
        : Float.floatToIntBits(value);
  }

  /** Is {@link #floatBits} for a double. */
  public static long doubleBits(double value, int encoding) {
    return isS390(encoding) ? toS390(value, DOUBLE_FRACTION_BITS) : Double.doubleToLongBits(value);
  }

  /** Returns the float whose bits were read in {@link #floatOrder}. */
  public static float toFloat(int bits, int encoding) {
    return isS390(encoding)
        ? (float) fromS390(bits, FLOAT_FRACTION_BITS)
        : Float.intBitsToFloat(bits);
  }

  /** Is {@link #toFloat} for a double. */
  public static double toDouble(long bits, int encoding) {
    return isS390(encoding) ? fromS390(bits, DOUBLE_FRACTION_BITS) : Double.longBitsToDouble(bits);
  }

  private static ByteOrder order(boolean reversed) {
    return reversed ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
  }

  private static boolean isS390(int encoding) {
    return (encoding & CMQC.MQENC_FLOAT_MASK) == CMQC.MQENC_FLOAT_S390;
  }

  // A System/390 number is a sign, a biased power of 16, and a fraction below 1.
  private static long toS390(double value, int fractionBits) {
    long sign = (Double.doubleToRawLongBits(value) >>> 63) << (fractionBits + EXPONENT_BITS);
    int power = Math.floorDiv(Math.getExponent(value), 4) + 1;
    if (power + EXPONENT_BIAS > MAX_EXPONENT) {
      throw new ArithmeticException(value + " cannot be written as a System/390 number");
    }
    if (power + EXPONENT_BIAS < 0) {
      return sign;
    }
    long fraction = (long) Math.scalb(Math.abs(value), fractionBits - 4 * power);
    return sign | ((long) (power + EXPONENT_BIAS) << fractionBits) | fraction;
  }

  private static double fromS390(long bits, int fractionBits) {
    int power = (int) ((bits >>> fractionBits) & MAX_EXPONENT) - EXPONENT_BIAS;
    double size =
        Math.scalb((double) (bits & ((1L << fractionBits) - 1)), 4 * power - fractionBits);
    return bits < 0 ? -size : size;
  }
}
