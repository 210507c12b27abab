package io.github.emcue.internal.link;

import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.Result;

/**
 * One MQ connection, with one unit of work. Threads may share it, and their calls run one at a
 * time. A failure is a Result and never an exception: once the connection is lost, every call gives
 * the reason. Interrupting a thread never closes the connection, and stays on the thread.
 */
public interface Link {
  /** Returns the Connect call, with its outputs and without its credentials. */
  ConnectCall connection();

  /** Runs a call and fills in its outputs. After a DisconnectCall, the link has let go of all. */
  Result call(Call call);

  /**
   * Runs a Get or an Await whose wait another thread may end. It then gives MQRC_NO_MSG_AVAILABLE,
   * unless a message came first. Interrupting the calling thread ends the wait in the same way.
   */
  Result call(Call call, Cancellation cancellation);

  /**
   * Hangs up from any thread, so that the unit of work is backed out and a call in progress fails.
   */
  void abort();
}
