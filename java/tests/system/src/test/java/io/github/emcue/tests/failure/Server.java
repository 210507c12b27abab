package io.github.emcue.tests.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.emcue.tests.connect.Client;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A queue manager with a store on disk, which can be killed and started again. */
final class Server implements AutoCloseable {
  static final String CHANNEL = "TEST";

  private static final String SET_UP =
      """
      DEFINE CHANNEL(TEST) CHLTYPE(SVRCONN) MCAUSER('test') REPLACE
      SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('test') AUTHADD(CONNECT,INQ)
      SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) PRINCIPAL('test') AUTHADD(ALLMQI)
      """;

  private static final Pattern LISTENING = Pattern.compile("listening on 127\\.0\\.0\\.1:(\\d+)\n");

  private final Path folder;
  private final Path script;
  private Process process;

  /** The script runs at every start. */
  Server(Path folder, String mqsc) throws IOException {
    this.folder = folder;
    script = Files.writeString(folder.resolve("start.mqsc"), SET_UP + mqsc);
  }

  /** Returns the port that it listens on, which differs each time. */
  int start() {
    String prefix = System.getenv("EMCUE_TEST_PREFIX");
    assertNotNull(prefix, "EMCUE_TEST_PREFIX must name an installation, as make test-java sees to");
    Path log = folder.resolve("serve.log");
    ProcessBuilder builder =
        new ProcessBuilder(
                prefix + "/bin/emcue", "serve", "--listen=127.0.0.1:0", "--mqsc=" + script)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("EMCUE_.*|MQ.*"));
    builder.environment().put("EMCUE_DATA", folder.resolve("data").toString());
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Client.eventually(
        "it listens", () -> LISTENING.matcher(read(log)).find() || !process.isAlive());
    Matcher listening = LISTENING.matcher(read(log));
    assertTrue(listening.find(), () -> read(log));
    return Integer.parseInt(listening.group(1));
  }

  private static String read(Path log) {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGKILL, and waits for the end. */
  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  @Override
  public void close() {
    kill();
  }
}
