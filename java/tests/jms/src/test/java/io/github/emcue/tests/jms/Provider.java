package io.github.emcue.tests.jms;

import jakarta.jms.ConnectionFactory;

/** All that these tests need of a JMS provider, beyond JMS. */
public interface Provider {
  /** Starts the provider that the system property jms.provider names, and otherwise emcue. */
  static Provider chosen() {
    String name = System.getProperty("jms.provider", EmcueProvider.class.getName());
    try {
      return Class.forName(name).asSubclass(Provider.class).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The provider " + name + " did not start", e);
    }
  }

  /**
   * Returns a factory that is a QueueConnectionFactory if that is the type asked for, and so on.
   */
  <T extends ConnectionFactory> T factory(Class<T> type);

  /** Returns the name of an empty queue that no test has used. */
  String newQueue();
}
