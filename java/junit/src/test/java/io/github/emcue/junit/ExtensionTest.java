package io.github.emcue.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the classes below as JUnit would, and counts the queue managers that they were given. */
class ExtensionTest {
  private static final Set<Path> SEEN = new HashSet<>();

  @Test
  void aStaticFieldServesTheClassAndItsNestedOnes() {
    assertRuns(4, 1, Shared.class);
  }

  @Test
  void aSecondClassGetsANewOneFromTheSameField() {
    assertRuns(8, 2, Shared.class, Subclass.class);
  }

  @Test
  void anInstanceFieldServesOneTest() {
    assertRuns(2, 2, Own.class);
  }

  @Test
  void theAnnotationServesOneTest() {
    assertRuns(4, 4, Annotated.class);
  }

  @Test
  void theAnnotationCannotServeBeforeAll() {
    String message = launch(TooEarly.class).getFailures().get(0).getException().getMessage();
    assertTrue(message.contains("use @RegisterExtension"), message);
  }

  private static void assertRuns(int tests, int queueManagers, Class<?>... classes) {
    SEEN.clear();
    TestExecutionSummary summary = launch(classes);
    for (TestExecutionSummary.Failure failure : summary.getFailures()) {
      throw new AssertionError(failure.getException());
    }
    assertEquals(tests, summary.getTestsSucceededCount());
    assertEquals(queueManagers, SEEN.size());
    SEEN.forEach(data -> assertFalse(Files.exists(data), data + " was left"));
  }

  private static TestExecutionSummary launch(Class<?>... classes) {
    var listener = new SummaryGeneratingListener();
    var selectors = Stream.of(classes).map(DiscoverySelectors::selectClass).toList();
    LauncherFactory.create()
        .execute(LauncherDiscoveryRequestBuilder.request().selectors(selectors).build(), listener);
    return listener.getSummary();
  }

  private static void see(QueueManager qm) {
    SEEN.add(Path.of(qm.environment().get("EMCUE_DATA")));
  }

  static class Shared {
    @RegisterExtension static final QueueManager QM = QueueManager.builder().build();

    @RepeatedTest(2)
    void aFaultEndsWithItsTest() {
      see(QM);
      QM.inject(Fault.on("ANY").reason(2195).always());
      assertEquals(1, QM.pendingFaults());
    }

    @Nested
    class Inner {
      @RepeatedTest(2)
      void usesIt() {
        see(QM);
      }
    }
  }

  static class Subclass extends Shared {}

  static class Own {
    @RegisterExtension final QueueManager qm = QueueManager.builder().build();

    @RepeatedTest(2)
    void usesIt() {
      see(qm);
    }
  }

  @WithQueueManager(
      mqscResources = "scripts/queues.mqsc",
      mqsc = "DEFINE QLOCAL(A) LIKE(FROM.RESOURCE)")
  static class Annotated {
    private QueueManager before;

    @BeforeEach
    void keep(QueueManager qm) {
      before = qm;
      see(qm);
    }

    @RepeatedTest(2)
    void hasTheClassesQueues(QueueManager qm) {
      assertSame(before, qm);
      assertEquals(0, qm.depth("A"));
    }

    @Test
    @WithQueueManager(name = "OTHER")
    void theNearestCounts(QueueManager qm) {
      assertEquals("OTHER", qm.name());
      assertThrows(IllegalStateException.class, () -> qm.depth("A"));
    }

    @Nested
    class Inner {
      @Test
      void hasTheOuterClassesQueues(QueueManager qm) {
        assertEquals(0, qm.depth("A"));
      }
    }
  }

  @WithQueueManager
  static class TooEarly {
    @BeforeAll
    static void wantOne(QueueManager qm) {
      see(qm);
    }

    @Test
    void usesIt(QueueManager qm) {
      see(qm);
    }
  }
}
