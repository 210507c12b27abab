package io.github.emcue.tests.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.github.emcue.junit.QueueManager;
import java.io.BufferedReader;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs peer.c, which it compiles against the installation in EMCUE_TEST_PREFIX. */
final class Peer {
  /** What a test does once the peer says that it is ready. */
  interface Step {
    void run() throws Exception;
  }

  private final Path program;
  private final QueueManager manager;

  Peer(Path folder, QueueManager manager) throws Exception {
    this.manager = manager;
    String prefix = System.getenv("EMCUE_TEST_PREFIX");
    assertNotNull(prefix, "set EMCUE_TEST_PREFIX to an installation, as make test-java does");
    Path source = folder.resolve("peer.c");
    program = folder.resolve("peer");
    try (InputStream in = Peer.class.getResourceAsStream("peer.c")) {
      Files.copy(in, source);
    }
    Process cc =
        new ProcessBuilder(
                "cc",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-I" + prefix + "/inc",
                source.toString(),
                "-o",
                program.toString(),
                "-L" + prefix + "/lib64",
                "-Wl,-rpath," + prefix + "/lib64",
                "-lmqm")
            .redirectErrorStream(true)
            .start();
    String output = new String(cc.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, cc.waitFor(), output);
  }

  /** Returns what the peer printed, without padding. */
  Map<String, String> run(String... arguments) throws Exception {
    return run(() -> {}, arguments);
  }

  Map<String, String> run(Step whenReady, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(manager.environment());
    Process process = builder.start();
    Map<String, String> printed = new LinkedHashMap<>();
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] parts = line.split("=", 2);
        printed.put(parts[0], parts[parts.length - 1].stripTrailing());
        if (parts[0].equals("ready")) {
          whenReady.run();
        }
      }
      assertEquals(0, process.waitFor(), printed.toString());
    } finally {
      process.destroy();
    }
    return printed;
  }

  static String hex(byte[] bytes) {
    return HexFormat.of().formatHex(bytes);
  }

  static String hex(String text) {
    return hex(text.getBytes(UTF_8));
  }

  /** Returns text as an id of 24 bytes. */
  static String id(String text) {
    return (hex(text) + "0".repeat(48)).substring(0, 48);
  }
}
