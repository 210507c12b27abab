package io.github.emcue.tests.ibm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a JVM with a listener ends, and what its end leaves. */
class ProgramLifeTest extends SessionFixture {
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
  private Process program;

  private void run(String what, int mode) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Program.class.getName(),
            what,
            Integer.toString(mode));
    builder.environment().putAll(qm.environment());
    program = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    new Thread(() -> program.inputReader().lines().forEach(lines::add)).start();
  }

  @AfterEach
  void kill() {
    program.toHandle().destroyForcibly();
  }

  @ParameterizedTest
  @ValueSource(strings = {"close", "return"})
  void itEndsWhenMainDoes(String what) throws Exception {
    run(what, Session.AUTO_ACKNOWLEDGE);
    assertTrue(program.waitFor(DEADLINE, MILLISECONDS), "the program is still running");
    assertEquals(0, program.exitValue());
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        Session.SESSION_TRANSACTED,
        Session.AUTO_ACKNOWLEDGE,
        Session.CLIENT_ACKNOWLEDGE,
        Session.DUPS_OK_ACKNOWLEDGE
      })
  void aKillInAListenerLosesNothing(int mode) throws Exception {
    send(in, "held");
    run("hold", mode);
    assertEquals("held", take(lines));
    kill();
    Message again = next(session.createConsumer(in));
    assertEquals("held", text(again));
    assertEquals(2, again.getIntProperty("JMSXDeliveryCount"));
  }
}
