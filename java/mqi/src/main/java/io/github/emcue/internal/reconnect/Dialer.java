package io.github.emcue.internal.reconnect;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.Break;

/** Connects again by the route that a link first took. */
@FunctionalInterface
public interface Dialer {
  /** Fills in the fate of the call that was cut. Cancelling ends the attempt. */
  SocketLink dial(Break cut, Cancellation cancellation) throws ConnectException;
}
