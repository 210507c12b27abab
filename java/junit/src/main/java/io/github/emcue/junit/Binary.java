package io.github.emcue.junit;

import java.nio.file.Path;

/** Finds the emcue program. */
final class Binary {
  private Binary() {}

  static Path find() {
    return Path.of("emcue");
  }
}
