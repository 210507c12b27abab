package io.github.emcue.jakarta.internal.message;

import jakarta.jms.JMSException;

/** What a received message's {@code acknowledge} does. */
@FunctionalInterface
public interface Acknowledger {
  void acknowledge() throws JMSException;
}
