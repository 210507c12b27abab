package io.github.emcue.junit;

import java.math.BigDecimal;
import java.time.Duration;

/** Writes the values of MQSC parameters. */
final class Mqsc {
  private Mqsc() {}

  static String quoted(String text) {
    if (text.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException("MQSC cannot hold a control character; use a wildcard");
    }
    return "'" + text.replace("'", "''") + "'";
  }

  /** It has no limit of its own, because the queue manager refuses one that is out of range. */
  static String duration(Duration duration) {
    BigDecimal whole = BigDecimal.valueOf(duration.getSeconds());
    BigDecimal fraction = BigDecimal.valueOf(duration.getNano(), 9);
    return whole.add(fraction).stripTrailingZeros().toPlainString() + "s";
  }
}
