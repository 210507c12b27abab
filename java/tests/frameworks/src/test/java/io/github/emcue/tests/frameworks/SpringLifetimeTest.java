package io.github.emcue.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;

import io.github.emcue.junit.QueueManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Tests how emcue-junit treats a class that Spring runs. */
class SpringLifetimeTest {
  @Test
  void theQueueManagerOutlivesTheClass() {
    try (QueueManager qm = QueueManager.start()) {
      qm.mqsc("DEFINE QLOCAL(KEPT)");
      qm.beforeAll(springClass());
      qm.afterAll(springClass());
      assertThat(qm.depth("KEPT")).isZero();
    }
  }

  @Test
  void aStrictOneIsRefused() {
    try (QueueManager qm = QueueManager.builder().strict().build()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> qm.beforeAll(springClass()))
          .withMessageContaining("emcue run --strict");
    }
  }

  private static ExtensionContext springClass() {
    ExtensionContext context = mock(ExtensionContext.class);
    doReturn(SpringMessagingTest.class).when(context).getRequiredTestClass();
    return context;
  }
}
