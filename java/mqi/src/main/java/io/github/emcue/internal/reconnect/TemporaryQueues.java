package io.github.emcue.internal.reconnect;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The dynamic queues that the reconnecting links of JMS connections have made. One link owns each
 * and makes it again, while other links in this process use it and must wait for that.
 */
final class TemporaryQueues {
  /** For each queue's name, what prompts its owner to notice a break. */
  private static final Map<String, Runnable> OWNERS = new ConcurrentHashMap<>();

  private TemporaryQueues() {}

  static void add(String name, Runnable prompt) {
    OWNERS.put(name, prompt);
  }

  static void remove(String name, Runnable prompt) {
    OWNERS.remove(name, prompt);
  }

  static void removeAll(Runnable prompt) {
    OWNERS.values().removeIf(prompt::equals);
  }

  static boolean willReturn(String name) {
    return OWNERS.containsKey(name);
  }

  static void promptOwner(String name) {
    Runnable prompt = OWNERS.get(name);
    if (prompt != null) {
      prompt.run();
    }
  }
}
