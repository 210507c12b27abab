package io.github.emcue.junit;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class QueueManagerTest {
  @Test
  void scriptsOfEachKindRunInOrder(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("saved by notepad.mqsc");
    Files.writeString(file, "DEFINE QLOCAL(FROM.FILE) +\r\n LIKE(FROM.RESOURCE)\r\n", UTF_16);
    try (QueueManager qm =
        QueueManager.builder()
            .name("ORDERS.QM")
            .mqscResource("/scripts/queues.mqsc")
            .mqscFile(file)
            .mqsc("DEFINE QLOCAL(FROM.TEXT) LIKE(FROM.FILE) DESCR('naïve $HOME')")
            .start()) {
      assertContains(qm.mqsc("DISPLAY QLOCAL(FROM.TEXT) DESCR"), "DESCR(naïve $HOME)");
      assertContains(qm.mqsc("DISPLAY QMGR QMNAME"), "QMNAME(ORDERS.QM)");
    }
  }

  @Test
  void aFailedSetUpSaysWhy() {
    assertRefused("run: text.mqsc:2: ", () -> QueueManager.start("\nDEFINE QLOCAL(A) COLOUR(RED)"));
    assertRefused("absent.mqsc", QueueManager.builder().mqscFile(Path.of("absent.mqsc"))::start);
    assertRefused("no such", QueueManager.builder().name("no such")::start);
    assertRefused("emcue user", QueueManager.builder().user("ann", "")::start);
    var missing = QueueManager.builder().mqscResource("absent.mqsc");
    assertContains(
        assertThrows(IllegalArgumentException.class, missing::start).getMessage(), "absent.mqsc");
  }

  @Test
  void aFailedCommandSaysWhy() {
    try (QueueManager qm = QueueManager.start("DEFINE QLOCAL(A)")) {
      assertRefused("add REPLACE", () -> qm.mqsc("DEFINE QLOCAL(A)"));
      assertRefused("ABSENT", () -> qm.depth("ABSENT"));
      assertThrows(IllegalArgumentException.class, () -> qm.depth("DEV.APP.MODEL.QUEUE"));
      assertThrows(IllegalArgumentException.class, () -> qm.depth("DEV.*"));
      assertRefused("choose one of", () -> qm.inject(Fault.on("MQPOT").reason(2053)));
      assertRefused("CLOCK", () -> qm.advanceClock(Duration.ofSeconds(-1)));
    }
  }

  @Test
  void twoOfOneNameDoNotMeet() {
    try (QueueManager one = QueueManager.start("DEFINE QLOCAL('orders')");
        QueueManager other = QueueManager.start("DEFINE QLOCAL('orders')")) {
      Programs.sample(one, "local\n", "amqsput", "orders");
      Programs.sample(one, "client\n", "amqsputc", "orders");
      assertEquals(2, one.depth("orders"));
      assertEquals(0, other.depth("orders"));
      assertNotEquals(one.channel(), other.channel());
    }
  }

  @Test
  void aFaultHitsTheCallsThatItChooses() {
    try (QueueManager qm = QueueManager.start("DEFINE QLOCAL(A)\nDEFINE QLOCAL(B)")) {
      qm.inject(Fault.on("MQPUT").queue("A").program("amqs*").skip(1).count(2).reason(2053));
      assertEquals(0, Programs.sample(qm, "1\n2\n", "amqsputc", "B").status());
      assertContains(Programs.sample(qm, "1\n2\n", "amqsputc", "A").output(), "2053");
      assertEquals(1, qm.depth("A"));
      assertEquals(1, qm.pendingFaults());
      Programs.sample(qm, "3\n", "amqsputc", "A");
      assertEquals(0, qm.pendingFaults());

      qm.inject(Fault.on("MQPUT").topic("a/#").always().delay(Duration.ofMillis(5)).reason(2502));
      assertContains(Programs.sample(qm, "1\n", "amqspubc", "a/b").output(), "2502");
      assertContains(qm.mqsc("EMCUE FAULTS"), "5000000");
      qm.clearFaults();
      assertEquals(0, qm.pendingFaults());
    }
  }

  @Test
  void aFaultsTextStaysText() {
    try (QueueManager qm = QueueManager.start()) {
      qm.inject(Fault.on("put").topic("café/') SKIP(9").reason(2502));
      assertContains(qm.mqsc("EMCUE FAULTS"), "\"café/') SKIP(9\"");
    }
    assertThrows(IllegalArgumentException.class, () -> Fault.on("put").queue("A\nEMCUE FAULTS"));
  }

  @Test
  void aBreakComesBeforeOrAfterTheCall() {
    try (QueueManager qm = QueueManager.start("DEFINE QLOCAL(A)")) {
      qm.inject(Fault.on("MQPUT").breakBefore());
      assertContains(Programs.sample(qm, "1\n", "amqsputc", "A").output(), "2009");
      assertEquals(0, qm.depth("A"));
      qm.inject(Fault.on("MQPUT").breakAfter());
      assertContains(Programs.sample(qm, "1\n", "amqsputc", "A").output(), "2009");
      assertEquals(1, qm.depth("A"));
    }
  }

  @Test
  void theClockExpiresMessages() {
    try (QueueManager qm = QueueManager.start("DEFINE QLOCAL(A) CAPEXPRY(864000)")) {
      Programs.sample(qm, "1\n", "amqsputc", "A");
      qm.advanceClock(Duration.ofHours(23).plusNanos(1));
      assertEquals(1, qm.depth("A"));
      qm.advanceClock(Duration.ofHours(1));
      assertEquals(0, qm.depth("A"));
    }
  }

  @Test
  void aUserConnectsWithTheirPassword() {
    try (QueueManager qm = QueueManager.builder().user("ann", "pass wörd").start()) {
      var login = new ProcessBuilder(Binary.find().toString(), "queues", "-c", "-u", "ann");
      login.environment().putAll(qm.environment());
      assertContains(Programs.run(login, "pass wörd\n").output(), "DEV.QUEUE.1");
      assertContains(Programs.run(login, "other\n").output(), "Not authorized");
    }
  }

  @Test
  void aStrictOneFailsAsItEnds() {
    QueueManager.builder().strict().start().close();
    QueueManager qm = QueueManager.builder().strict().mqsc("DEFINE QLOCAL(A) SCOPE(CELL)").start();
    assertRefused("IBM MQ may refuse", qm::close);
  }

  @Test
  void closingRemovesItsFilesAndIsFinal() {
    QueueManager qm = QueueManager.start();
    Path data = Path.of(qm.environment().get("EMCUE_DATA"));
    assertTrue(Files.isDirectory(data));
    Thread.currentThread().interrupt();
    qm.close();
    assertTrue(Thread.interrupted());
    assertFalse(Files.exists(data));
    qm.close();
    assertRefused("closed", qm::port);
  }

  @Test
  void springsPropertiesStartNothingUntilTheyAreRead() {
    try (QueueManager qm = QueueManager.builder().mqsc("NONSENSE").build()) {
      Map<String, Supplier<Object>> registry = new HashMap<>();
      qm.springProperties(registry::put);
      assertEquals(qm.channel(), registry.get("ibm.mq.channel").get());
      assertRefused("NONSENSE", registry.get("ibm.mq.conn-name")::get);
    }
  }

  @Test
  void onlyAFactoryCanBeAskedFor() {
    try (QueueManager qm = QueueManager.builder().build()) {
      assertThrows(IllegalArgumentException.class, () -> qm.connectionFactory(String.class));
    }
  }

  private static void assertRefused(String explanation, Executable action) {
    assertContains(assertThrows(IllegalStateException.class, action).getMessage(), explanation);
  }

  private static void assertContains(String text, String part) {
    assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + text);
  }
}
