package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQRC_Q_DELETED;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_OBJECT_NAME;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.AwaitedGet;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.InquireCall;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.RequestPublicationsCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SetCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Sends a call on the latest socket, with that socket's handles in the place of the program's. */
final class Sender {
  // How long a call waits for another link to make a temporary queue again, and between looks.
  private static final long OWNER_NANOS = SECONDS.toNanos(60);
  private static final long LOOK_NANOS = MILLISECONDS.toNanos(20);

  private final Connection connection;
  private final Handles handles;
  private boolean sent;

  Sender(Connection connection, Handles handles) {
    this.connection = connection;
    this.handles = handles;
  }

  /** Reports whether a break fell on the latest call itself, after it had been written. */
  boolean wasSent() {
    return sent;
  }

  Result send(Call call, Cancellation cancellation) {
    sent = false;
    if (call instanceof OpenCall || (call instanceof PutCall put && put.od != null)) {
      String name =
          call instanceof OpenCall open ? open.od.objectName : ((PutCall) call).od.objectName;
      return whenMade(name, null, () -> translated(call, null));
    }
    Result result = reopenMissing(call, cancellation);
    if (result.failed()) {
      return result;
    }
    result = translated(call, cancellation);
    if (result.reason() == MQRC_Q_DELETED && closeDeleted(call)) {
      sent = false;
      result = reopenMissing(call, cancellation);
      return result.failed() ? result : translated(call, cancellation);
    }
    return result;
  }

  private Result translated(Call call, Cancellation cancellation) {
    List<Integer> numbers = numbers(call);
    replaceHandles(call, handles::remote);
    try {
      Result result = connection.socket().call(call, cancellation);
      sent = connection.socket().sentLastCall();
      return result;
    } finally {
      var originals = numbers.iterator();
      replaceHandles(call, remote -> originals.next());
    }
  }

  private Result reopenMissing(Call call, Cancellation cancellation) {
    List<Integer> numbers = numbers(call);
    for (int i = 0; i < numbers.size(); i++) {
      Handle handle = handles.get(numbers.get(i));
      if (handle == null || !handle.missing || handle.subscription != null) {
        continue;
      }
      Result result =
          whenMade(handle.name(), cancellation, () -> handle.reopen(connection.socket()));
      if (result.failed()) {
        if (call instanceof AwaitCall await && !result.equals(Connection.CANCELLED)) {
          await.ready = i;
        }
        return result;
      }
    }
    return Result.OK;
  }

  /**
   * Closes the handle of a temporary queue that went with its owner's socket, if that is the case.
   */
  private boolean closeDeleted(Call call) {
    List<Integer> numbers = numbers(call);
    int index = call instanceof AwaitCall await ? await.ready : 0;
    Handle handle = index >= 0 && index < numbers.size() ? handles.get(numbers.get(index)) : null;
    if (handle == null
        || handle.subscription != null
        || !TemporaryQueues.willReturn(handle.name())) {
      return false;
    }
    CloseCall close = new CloseCall();
    close.handle = handle.remote;
    handle.missing = true;
    // If the socket has broken, the open that follows says so.
    connection.socket().call(close);
    return true;
  }

  /** Repeats a call while its queue is one that another link has yet to make again. */
  private Result whenMade(String name, Cancellation cancellation, Supplier<Result> call) {
    long began = System.nanoTime();
    Result result = call.get();
    while (result.reason() == MQRC_UNKNOWN_OBJECT_NAME
        && TemporaryQueues.willReturn(name)
        && System.nanoTime() - began < OWNER_NANOS
        && !connection.isParting()
        && !Thread.currentThread().isInterrupted()) {
      if (cancellation != null && cancellation.isCancelled()) {
        return Connection.CANCELLED;
      }
      TemporaryQueues.promptOwner(name);
      LockSupport.parkNanos(LOOK_NANOS);
      result = call.get();
    }
    return result;
  }

  private static List<Integer> numbers(Call call) {
    List<Integer> numbers = new ArrayList<>(2);
    replaceHandles(
        call,
        number -> {
          numbers.add(number);
          return number;
        });
    return numbers;
  }

  /** Visits the handles that a call takes and does not return. */
  private static void replaceHandles(Call call, IntUnaryOperator with) {
    if (call instanceof PutCall put) {
      put.handle = with.applyAsInt(put.handle);
      put.pmo.context = with.applyAsInt(put.pmo.context);
    } else if (call instanceof GetCall get) {
      get.handle = with.applyAsInt(get.handle);
    } else if (call instanceof AwaitCall await) {
      for (AwaitedGet get : await.gets) {
        get.handle = with.applyAsInt(get.handle);
      }
    } else if (call instanceof InquireCall inquire) {
      inquire.handle = with.applyAsInt(inquire.handle);
    } else if (call instanceof SetCall set) {
      set.handle = with.applyAsInt(set.handle);
    } else if (call instanceof CloseCall close) {
      close.handle = with.applyAsInt(close.handle);
    } else if (call instanceof RequestPublicationsCall request) {
      request.subscription = with.applyAsInt(request.subscription);
    }
  }
}
