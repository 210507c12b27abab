package io.github.emcue.jakarta.internal.session;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** Records what no caller can be told of. */
final class Log {
  private static final Logger LOGGER = System.getLogger("io.github.emcue.jms");

  private Log() {}

  static void warn(String text) {
    LOGGER.log(Level.WARNING, text);
  }

  static void warn(String text, Throwable cause) {
    LOGGER.log(Level.WARNING, text, cause);
  }
}
