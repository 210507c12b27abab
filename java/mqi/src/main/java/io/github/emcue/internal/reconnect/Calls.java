package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQRC_CALL_INTERRUPTED;
import static io.github.emcue.internal.protocol.Protocol.FATE_NOT_RUN;
import static io.github.emcue.internal.protocol.Protocol.FATE_RAN;
import static io.github.emcue.internal.protocol.Protocol.FATE_UNKNOWN;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.MalformedException;
import io.github.emcue.internal.protocol.Result;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The ways to make a call across a break, and the unit of work that a break loses. */
final class Calls {
  /** What the program has been told of its unit of work. A lost one has yet to be ended. */
  enum Unit {
    NONE,
    IN_PROGRESS,
    LOST
  }

  Unit unit = Unit.NONE;

  private final Connection connection;
  private final Sender sender;
  private boolean unsure;

  /** Waits for the fate of the call that was cut. If that is cancelled, the next call runs it. */
  private Consumer<Break> unsettled = cut -> {};

  Calls(Connection connection, Handles handles) {
    this.connection = connection;
    sender = new Sender(connection, handles);
  }

  /** Reports whether the latest call was cut, and may have run. */
  boolean isUnsure() {
    return unsure;
  }

  boolean isParting() {
    return connection.isParting();
  }

  /** Makes a call once, on the latest socket. */
  Result send(Call call, Cancellation cancellation) {
    return sender.send(call, cancellation);
  }

  /**
   * Makes a call on as many sockets as it takes. After a break, settle is given the fate before any
   * handle is restored. It returns the call's result, or null to have the call made again.
   */
  Result run(Cancellation cancellation, Supplier<Result> send, Function<Break, Result> settle) {
    Result ready = connection.await(cancellation, this::settle);
    unsure = false;
    while (!ready.failed()) {
      Result result = send.get();
      if (!broke(result)) {
        return result;
      }
      AtomicReference<Result> settled = new AtomicReference<>();
      unsettled =
          cut -> {
            if (!sender.wasSent()) {
              cut.fate = FATE_NOT_RUN;
            }
            unsure |= cut.fate == FATE_UNKNOWN;
            settled.set(settle.apply(cut));
          };
      ready = connection.await(cancellation, this::settle);
      // A call's true result counts for more than a failure to restore, which the next reports.
      if (settled.get() != null) {
        return settled.get();
      }
    }
    return ready;
  }

  private void settle(Break cut) {
    Consumer<Break> waiting = unsettled;
    unsettled = next -> {};
    waiting.accept(cut);
  }

  private boolean broke(Result result) {
    boolean broke = connection.brokeWith(result);
    if (broke && unit == Unit.IN_PROGRESS) {
      unit = Unit.LOST;
    }
    return broke;
  }

  /**
   * Makes a call that is not repeated if it ran. If doubt is not null, nor is it if it may have.
   */
  Result once(Call call, String doubt) {
    return run(
        null,
        () -> sender.send(call, null),
        cut -> {
          if (cut.fate == FATE_RAN) {
            return replay(call, cut);
          }
          return unsure && doubt != null ? interrupted(doubt) : null;
        });
  }

  /** Makes a call whose work a break does too, and which therefore need not wait out an outage. */
  Result unlessBroken(Call call) {
    if (connection.hasEnded()) {
      return connection.await(null, cut -> {});
    }
    if (connection.inOutage()) {
      return Result.OK;
    }
    Result result = sender.send(call, null);
    return broke(result) ? unlessBroken(call) : result;
  }

  static Result replay(Call call, Break cut) {
    try {
      return call.decodeReply(ByteBuffer.wrap(cut.reply));
    } catch (MalformedException e) {
      return interrupted("the call's reply was damaged");
    }
  }

  static Result interrupted(String doubt) {
    return Result.fail(
        MQRC_CALL_INTERRUPTED,
        "the connection broke, and the queue manager no longer knows how the last call ended: "
            + doubt);
  }
}
