package io.github.emcue.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives a test, or each test of a class, a queue manager of its own. The test and its BeforeEach
 * and AfterEach methods may take a {@link QueueManager}, or a connection factory, as a parameter.
 * The annotation that is nearest to the test counts.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(Injection.class)
public @interface WithQueueManager {
  /** The queue manager's name. */
  String name() default "QM1";

  /** MQSC scripts, by their names from the root of the class path. */
  String[] mqscResources() default {};

  /** The texts of MQSC scripts, which run after the resources. */
  String[] mqsc() default {};
}
