package io.github.emcue.jakarta.internal.error;

import static com.ibm.mq.constants.CMQC.MQRC_NONE;

import com.ibm.mq.MQException;
import com.ibm.msg.client.jakarta.jms.JmsConvertableException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import java.util.Objects;
import java.util.stream.Stream;

/** Turns the classic API's checked exceptions into the simplified API's unchecked ones. */
public final class Errors {
  /** A call of the classic API that returns a value. */
  public interface Getter<T> {
    T get() throws JMSException;
  }

  /** A call of the classic API that returns nothing. */
  public interface Step {
    void run() throws JMSException;
  }

  /** Bounds the walk down a chain of causes, which may have a loop. */
  private static final int MAX_CAUSES = 32;

  private Errors() {}

  public static <T> T get(Getter<T> getter) {
    try {
      return getter.get();
    } catch (JMSException e) {
      throw unchecked(e);
    }
  }

  public static void run(Step step) {
    try {
      step.run();
    } catch (JMSException e) {
      throw unchecked(e);
    }
  }

  /** Returns the twin, whose cause is the linked exception and not the checked one. */
  public static JMSRuntimeException unchecked(JMSException e) {
    if (e instanceof JmsConvertableException detailed) {
      return detailed.getUnchecked();
    }
    // Another provider's message or destination threw it.
    return new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
  }

  /** Returns the reason of the first MQException among the causes, or MQRC_NONE. */
  public static int reason(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .filter(MQException.class::isInstance)
        .map(cause -> ((MQException) cause).getReason())
        .findFirst()
        .orElse(MQRC_NONE);
  }
}
