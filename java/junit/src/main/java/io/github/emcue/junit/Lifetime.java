package io.github.emcue.junit;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Decides when a queue manager runs: from its first use until the last class or test that has
 * entered leaves. A later class that shares the field gets a new one.
 *
 * <p>Spring keeps a class's application context, with its connections and the port that it was
 * given, for later classes. So a queue manager that served such a class lasts as long as the JVM.
 */
final class Lifetime {
  private static final String SPRING_EXTENSION =
      "org.springframework.test.context.junit.jupiter.SpringExtension";

  private final Supplier<Run> starter;
  private final boolean strict;
  private final Set<String> entered = new HashSet<>();
  private Run run;
  private boolean keptForSpring;
  private boolean closed;

  Lifetime(Supplier<Run> starter, boolean strict) {
    this.starter = starter;
    this.strict = strict;
  }

  /** Returns the run, which it starts if there is none. */
  synchronized Run run() {
    if (closed) {
      throw new IllegalStateException("this queue manager has been closed; start another");
    }
    if (run == null) {
      run = starter.get();
    }
    return run;
  }

  synchronized boolean isRunning() {
    return run != null;
  }

  synchronized void enter(ExtensionContext context) {
    if (context.getTestMethod().isEmpty() && usesSpring(context.getRequiredTestClass())) {
      if (strict) {
        throw new IllegalStateException(
            "strict() reports as the queue manager ends, which under Spring is after the tests;"
                + " leave it out, and use emcue run --strict -- mvn test");
      }
      keptForSpring = true;
    }
    run();
    entered.add(context.getUniqueId());
  }

  synchronized void leave(ExtensionContext context) {
    entered.remove(context.getUniqueId());
    if (entered.isEmpty() && !keptForSpring) {
      stop();
    }
  }

  synchronized void close() {
    closed = true;
    stop();
  }

  private void stop() {
    Run ending = run;
    run = null;
    if (ending != null) {
      ending.stop();
    }
  }

  private static boolean usesSpring(Class<?> testClass) {
    return AnnotationSupport.findRepeatableAnnotations(testClass, ExtendWith.class).stream()
        .flatMap(annotation -> Arrays.stream(annotation.value()))
        .anyMatch(extension -> extension.getName().equals(SPRING_EXTENSION));
  }
}
