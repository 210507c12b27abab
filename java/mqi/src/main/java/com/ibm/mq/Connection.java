package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.StatCall;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * An MQQueueManager's hold on a link, with the objects that it has open. Once it has ended, no call
 * reaches the link, which a pool may have given to someone else.
 */
final class Connection {
  private static final Result DISCONNECTED =
      Result.fail(CMQC.MQRC_HCONN_ERROR, "the MQQueueManager has been disconnected");
  private static final Set<Integer> LOSSES =
      Set.of(
          CMQC.MQRC_CONNECTION_BROKEN,
          CMQC.MQRC_CONNECTION_STOPPING,
          CMQC.MQRC_Q_MGR_STOPPING,
          CMQC.MQRC_RECONNECT_FAILED);

  private final MQQueueManager owner;
  private final ConnectionRequest request;
  private final MQSimpleConnectionManager pool;
  private final Link link;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<MQManagedObject, Integer> handles = new ConcurrentHashMap<>();

  /** Success, or why no call can be made. */
  private volatile Result state = Result.OK;

  Connection(MQQueueManager owner, ConnectionRequest request, MQConnectionManager manager)
      throws MQException {
    this.owner = owner;
    this.request = request;
    pool = (MQSimpleConnectionManager) manager;
    link = pool.acquire(request);
  }

  String queueManagerName() {
    return link.connection().resolvedQMgrName;
  }

  boolean canConvert() {
    return (link.connection().capabilities & Protocol.CAPABILITY_CONVERSION) != 0;
  }

  Result state() {
    return state;
  }

  void opened(MQManagedObject object, int handle) {
    handles.put(object, handle);
  }

  void closed(MQManagedObject object) {
    handles.remove(object);
  }

  /** Runs a call, and throws a failure or a warning. */
  void call(Call call, MQManagedObject source) throws MQException {
    source.check(attempt(call));
  }

  Result attempt(Call call) {
    lock.lock();
    try {
      if (state.failed()) {
        return state;
      }
      Result result = link.call(call);
      if (result.failed() && LOSSES.contains(result.reason())) {
        stop(result);
        link.abort();
        pool.discard();
      }
      return result;
    } finally {
      lock.unlock();
    }
  }

  /** Disconnects. A loss that a call has already reported is not reported again. */
  void end() throws MQException {
    lock.lock();
    try {
      Result result = state.failed() ? Result.OK : release();
      stop(DISCONNECTED);
      if (result.compCode() != CMQC.MQCC_OK) {
        throw MQExceptions.of(result, owner);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Gives up the link, and returns the outcome of the unit of work. */
  private Result release() {
    if (!pool.isActive()) {
      Result result = link.call(new DisconnectCall());
      pool.discard();
      return result;
    }
    Result result = link.call(new CommitCall());
    if (!result.failed() && reset()) {
      pool.release(request, link);
    } else {
      link.abort();
      pool.discard();
    }
    return result;
  }

  /** Leaves nothing on the link for its next user to find, and reports whether that worked. */
  private boolean reset() {
    for (int handle : handles.values()) {
      CloseCall close = new CloseCall();
      close.handle = handle;
      if (handle != CMQC.MQHO_NONE && link.call(close).failed()) {
        return false;
      }
    }
    return !link.call(new StatCall()).failed();
  }

  private void stop(Result why) {
    state = why;
    owner.isConnected = false;
    owner.isOpen = false;
    handles.keySet().forEach(object -> object.isOpen = false);
    handles.clear();
  }
}
