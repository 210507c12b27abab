package io.github.emcue.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs the other processes that these tests need. */
final class Programs {
  private Programs() {}

  record Ending(int status, String output) {}

  /** Runs a C sample as a client of the queue manager, since faults spare emcue's own commands. */
  static Ending sample(QueueManager qm, String input, String name, String... arguments) {
    String prefix = System.getenv("EMCUE_TEST_PREFIX");
    assertTrue(prefix != null, "EMCUE_TEST_PREFIX must name a build, as it does in make test-java");
    var command = new ProcessBuilder(Path.of(prefix, "samp/bin", name).toString());
    command.command().addAll(List.of(arguments));
    command.environment().putAll(qm.environment());
    return run(command, input);
  }

  static Ending run(ProcessBuilder command, String input) {
    try {
      Process process = command.redirectErrorStream(true).start();
      try (var in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Ending(process.onExit().orTimeout(1, TimeUnit.MINUTES).join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
