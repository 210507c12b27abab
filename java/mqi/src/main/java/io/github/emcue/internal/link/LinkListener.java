package io.github.emcue.internal.link;

import io.github.emcue.internal.protocol.Result;

/** Hears what becomes of a link. */
@FunctionalInterface
public interface LinkListener {
  /**
   * Runs on the thread that noticed the event, which may be in a call, so it must neither block nor
   * use the link. The reason is MQRC_RECONNECTING or MQRC_RECONNECTED, as a warning. Or the result
   * is a failure, once at most, and the link is lost for good. Disconnect and abort make no event.
   */
  void on(Result event);
}
