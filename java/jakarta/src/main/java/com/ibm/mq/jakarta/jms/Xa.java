package com.ibm.mq.jakarta.jms;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;

/** Refuses XA, for every XA factory. */
final class Xa {
  private Xa() {}

  static JMSException refusal() {
    return Problem.NOT_SUPPORTED.exception(
        "emcue has no XA transactions. Call createConnection or createContext, and use a transacted session.");
  }
}
