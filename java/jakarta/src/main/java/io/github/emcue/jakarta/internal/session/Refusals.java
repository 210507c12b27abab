package io.github.emcue.jakarta.internal.session;

import io.github.emcue.internal.protocol.MD;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers the messages that receiveBody has put back. The queue manager counts each as a backout,
 * but JMS says that it is no redelivery.
 */
final class Refusals {
  private static final int MAX_MESSAGES = 1024;

  /** The backout count that each message is to show next, by its identifiers. */
  private final Map<MessageKey, Integer> counts = new ConcurrentHashMap<>();

  void add(MD md) {
    if (counts.size() >= MAX_MESSAGES) {
      counts.clear();
    }
    counts.put(MessageKey.of(md), md.backoutCount);
  }

  /** Gives a message that has just been got the count that it had when it was refused. */
  void discount(MD md) {
    Integer count = md.backoutCount == 0 ? null : counts.remove(MessageKey.of(md));
    if (count != null) {
      md.backoutCount = count;
    }
  }
}
