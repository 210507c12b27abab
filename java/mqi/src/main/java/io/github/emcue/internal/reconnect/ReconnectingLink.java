package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.link.LinkListener;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.BackoutCall;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.CommandCall;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SubscribeCall;
import java.util.concurrent.locks.ReentrantLock;

/** A link that outlasts its sockets. */
public final class ReconnectingLink implements Link {
  private final Connection connection;

  /** It guards the fields below. */
  private final ReentrantLock calling = new ReentrantLock(true);

  private final Handles handles;
  private final Calls calls;
  private final ReplayedGets replayed = new ReplayedGets();
  private final MessageVerbs messageVerbs;
  private final HandleVerbs handleVerbs;

  /** Takes over a link, and closes it if that fails. The listener may be null. */
  public ReconnectingLink(
      SocketLink first, Dialer dialer, Policy policy, boolean forJms, LinkListener listener)
      throws ConnectException {
    handles = new Handles(forJms ? this::noticeBreak : null);
    connection = new Connection(first, dialer, policy, handles, listener);
    calls = new Calls(connection, handles);
    messageVerbs = new MessageVerbs(calls, replayed, policy.sameQueueManager());
    handleVerbs = new HandleVerbs(calls, handles);
  }

  @Override
  public ConnectCall connection() {
    return connection.socket().connection();
  }

  @Override
  public void abort() {
    connection.end(Result.fail(MQRC_CONNECTION_BROKEN, "the program has closed the connection"));
  }

  @Override
  public Result call(Call call) {
    return call(call, null);
  }

  @Override
  public Result call(Call call, Cancellation cancellation) {
    if (call instanceof DisconnectCall) {
      connection.part();
    }
    calling.lock();
    try {
      return dispatch(call, cancellation);
    } finally {
      calling.unlock();
    }
  }

  /** Takes a step towards reconnecting, if the link is idle and broken. It does not wait. */
  private void noticeBreak() {
    if (calling.isHeldByCurrentThread() || !calling.tryLock()) {
      return;
    }
    try {
      AwaitCall check = new AwaitCall();
      check.checkOnly = true;
      Cancellation noWait = new Cancellation();
      noWait.cancel();
      messageVerbs.await(check, noWait);
    } finally {
      calling.unlock();
    }
  }

  private Result dispatch(Call call, Cancellation cancellation) {
    if (call instanceof PutCall put) {
      return messageVerbs.put(put);
    } else if (call instanceof GetCall get) {
      return messageVerbs.get(get, cancellation);
    } else if (call instanceof AwaitCall await) {
      return messageVerbs.await(await, cancellation);
    } else if (call instanceof CommitCall) {
      return messageVerbs.commit(call);
    } else if (call instanceof BackoutCall) {
      return messageVerbs.backout(call);
    } else if (call instanceof OpenCall open) {
      // A descriptor that is over the protocol's limits cannot be copied either.
      Result refusal = connection.socket().check(open);
      return refusal.failed() ? refusal : handleVerbs.open(open);
    } else if (call instanceof SubscribeCall subscribe) {
      return handleVerbs.subscribe(subscribe);
    } else if (call instanceof CloseCall close) {
      replayed.forget(close.handle);
      return handleVerbs.close(close);
    } else if (call instanceof DisconnectCall) {
      return disconnect(call);
    }
    return calls.once(
        call, call instanceof CommandCall ? "the command may or may not have run" : null);
  }

  private Result disconnect(Call call) {
    // The queue manager releases the handles, however the call ends.
    handles.clear();
    Result result = messageVerbs.commit(call);
    abort();
    return result.reason() == MQRC_BACKED_OUT ? Result.warn(MQRC_BACKED_OUT, result.why()) : result;
  }
}
