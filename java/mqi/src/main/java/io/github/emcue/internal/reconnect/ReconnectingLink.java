package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQCO_NONE;
import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_FIRST;
import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_MSG_UNDER_CURSOR;
import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_NEXT;
import static com.ibm.mq.constants.CMQC.MQGMO_LOGICAL_ORDER;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT_IF_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQGMO_UNLOCK;
import static com.ibm.mq.constants.CMQC.MQHO_NONE;
import static com.ibm.mq.constants.CMQC.MQMO_MATCH_MSG_TOKEN;
import static com.ibm.mq.constants.CMQC.MQPER_NOT_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQPER_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQPMO_LOGICAL_ORDER;
import static com.ibm.mq.constants.CMQC.MQPMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static com.ibm.mq.constants.CMQC.MQRC_CALL_INTERRUPTED;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_NO_SUBSCRIPTION;
import static com.ibm.mq.constants.CMQC.MQRC_OBJECT_ALREADY_EXISTS;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_INCOMPATIBLE;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_Q_MGR_REQD;
import static com.ibm.mq.constants.CMQC.MQRC_SUB_ALREADY_EXISTS;
import static com.ibm.mq.constants.CMQC.MQRC_TRUNCATED_MSG_FAILED;
import static com.ibm.mq.constants.CMQC.MQSO_DURABLE;
import static com.ibm.mq.constants.CMQC.MQSO_MANAGED;
import static com.ibm.mq.constants.CMQC.MQSO_RESUME;
import static io.github.emcue.internal.protocol.Protocol.FATE_RAN;
import static io.github.emcue.internal.protocol.Protocol.FATE_UNKNOWN;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.link.LinkListener;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.BackoutCall;
import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.CommandCall;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.Descriptors;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.GMO;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.MD;
import io.github.emcue.internal.protocol.MalformedException;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SD;
import io.github.emcue.internal.protocol.SubscribeCall;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

/** A link that outlasts its sockets. It says what each verb does about a break. */
public final class ReconnectingLink implements Link {
  private static final int LEAVING_OPTIONS =
      MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_UNLOCK;

  private static final Result BACKED_OUT =
      Result.fail(
          MQRC_BACKED_OUT,
          "the connection broke, so the unit of work was backed out; roll back, and do it again");

  /** What the program has been told of its unit of work. A lost one has yet to be ended. */
  private enum Unit {
    NONE,
    IN_PROGRESS,
    LOST
  }

  private final boolean sameQueueManager;
  private final Connection connection;

  /** It guards the fields below. */
  private final ReentrantLock calling = new ReentrantLock(true);

  private final Handles handles;
  private final Sender sender;
  private Unit unit = Unit.NONE;

  /** The call in progress was cut, and may have run. */
  private boolean unsure;

  /** Takes over a link, and closes it if that fails. The listener may be null. */
  public ReconnectingLink(
      SocketLink first, Dialer dialer, Policy policy, boolean forJms, LinkListener listener)
      throws ConnectException {
    sameQueueManager = policy.sameQueueManager();
    handles = new Handles(forJms ? this::noticeBreak : null);
    connection = new Connection(first, dialer, policy, handles, listener);
    sender = new Sender(connection, handles);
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
      unsure = false;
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
      await(check, noWait);
    } finally {
      calling.unlock();
    }
  }

  private Result dispatch(Call call, Cancellation cancellation) {
    if (call instanceof PutCall put) {
      return put(put);
    } else if (call instanceof GetCall get) {
      return get(get, cancellation);
    } else if (call instanceof AwaitCall await) {
      return await(await, cancellation);
    } else if (call instanceof CommitCall) {
      return commit(call);
    } else if (call instanceof BackoutCall) {
      Result result = unlessBroken(call);
      unit = Unit.NONE;
      return result;
    } else if (call instanceof OpenCall open) {
      return open(open);
    } else if (call instanceof SubscribeCall subscribe) {
      return subscribe(subscribe);
    } else if (call instanceof CloseCall close) {
      return close(close);
    } else if (call instanceof DisconnectCall) {
      return disconnect(call);
    }
    return once(call, call instanceof CommandCall ? "the command may or may not have run" : null);
  }

  /**
   * Makes a call on as many sockets as it takes. After a break, settle is given the fate before any
   * handle is restored. It returns the call's result, or null to have the call made again.
   */
  private Result run(
      Cancellation cancellation, Supplier<Result> send, Function<Break, Result> settle) {
    Result ready = connection.await(cancellation, cut -> {});
    while (!ready.failed()) {
      Result result = send.get();
      if (!broke(result)) {
        return result;
      }
      AtomicReference<Result> settled = new AtomicReference<>();
      ready =
          connection.await(
              cancellation,
              cut -> {
                unsure |= cut.fate == FATE_UNKNOWN;
                settled.set(settle.apply(cut));
              });
      // A call's true result counts for more than a failure to restore, which the next reports.
      if (settled.get() != null) {
        return settled.get();
      }
    }
    return ready;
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
  private Result once(Call call, String doubt) {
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
  private Result unlessBroken(Call call) {
    if (connection.hasEnded()) {
      return connection.await(null, cut -> {});
    }
    if (connection.inOutage()) {
      return Result.OK;
    }
    Result result = sender.send(call, null);
    return broke(result) ? unlessBroken(call) : result;
  }

  private static Result replay(Call call, Break cut) {
    try {
      return call.decodeReply(ByteBuffer.wrap(cut.reply));
    } catch (MalformedException e) {
      return interrupted("the call's reply was damaged");
    }
  }

  private static Result interrupted(String doubt) {
    return Result.fail(
        MQRC_CALL_INTERRUPTED,
        "the connection broke, and the queue manager no longer knows how the last call ended: "
            + doubt);
  }

  private static Result incompatible(String option) {
    return Result.fail(
        MQRC_RECONNECT_INCOMPATIBLE,
        option + " cannot be used on a connection that can reconnect; turn reconnection off");
  }

  private Result put(PutCall put) {
    int options = put.pmo.options;
    if ((options & MQPMO_LOGICAL_ORDER) != 0 && put.od == null) {
      return incompatible("MQPMO_LOGICAL_ORDER");
    }
    if ((options & MQPMO_SYNCPOINT) == 0) {
      int context = put.pmo.context;
      boolean mayRepeat = put.md.persistence == MQPER_NOT_PERSISTENT;
      Result result = once(put, mayRepeat ? null : "the message may or may not have been put");
      put.pmo.context = context;
      return result;
    }
    // Whatever a cut put did has been backed out, so it can be made again if it began the unit.
    Result result =
        run(null, () -> unit == Unit.LOST ? BACKED_OUT : sender.send(put, null), cut -> null);
    if (!result.failed()) {
      unit = Unit.IN_PROGRESS;
    }
    return result;
  }

  private Result get(GetCall get, Cancellation cancellation) {
    Result refusal = check(get.gmo);
    if (refusal.failed()) {
      return refusal;
    }
    int options = get.gmo.options;
    int interval = get.gmo.waitInterval;
    Wait wait = new Wait(interval);
    boolean joins = (options & (MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT)) != 0;
    Result result =
        run(
            cancellation,
            () -> {
              get.gmo.waitInterval = wait.left();
              return joins && unit == Unit.LOST ? BACKED_OUT : sender.send(get, cancellation);
            },
            // The queue manager restores a message, unless its queue ended with the connection.
            cut -> cut.fate == FATE_RAN && tookForGood(options, cut) ? replay(get, cut) : null);
    get.gmo.waitInterval = interval;
    if (took(options, result) && underSyncpoint(options, get.md)) {
      unit = Unit.IN_PROGRESS;
    }
    return result;
  }

  private static boolean tookForGood(int options, Break cut) {
    GetCall lost = new GetCall();
    return took(options, replay(lost, cut)) && !underSyncpoint(options, lost.md);
  }

  private static boolean took(int options, Result result) {
    return (options & LEAVING_OPTIONS) == 0
        && !result.failed()
        && result.reason() != MQRC_TRUNCATED_MSG_FAILED;
  }

  private static boolean underSyncpoint(int options, MD got) {
    return (options & MQGMO_SYNCPOINT) != 0
        || ((options & MQGMO_SYNCPOINT_IF_PERSISTENT) != 0 && got.persistence == MQPER_PERSISTENT);
  }

  private Result await(AwaitCall await, Cancellation cancellation) {
    for (await.ready = 0; await.ready < await.gets.size(); await.ready++) {
      Result refusal = check(await.gets.get(await.ready).gmo);
      if (refusal.failed()) {
        return refusal;
      }
    }
    await.ready = -1;
    int interval = await.waitInterval;
    Wait wait = new Wait(interval);
    Result result =
        run(
            cancellation,
            () -> {
              await.waitInterval = wait.left();
              return sender.send(await, cancellation);
            },
            cut -> null);
    await.waitInterval = interval;
    return result;
  }

  /** A wait interval, which goes on running during an outage. */
  private final class Wait {
    private final long began = System.nanoTime();
    private final int interval;

    Wait(int interval) {
      this.interval = interval;
    }

    int left() {
      if (connection.isParting()) {
        return 0;
      }
      long waited = NANOSECONDS.toMillis(System.nanoTime() - began);
      return interval <= 0 ? interval : (int) Math.max(0, interval - waited);
    }
  }

  /** Refuses the options that a reconnection could not honour. */
  private Result check(GMO gmo) {
    if ((gmo.options & MQGMO_LOGICAL_ORDER) != 0) {
      return incompatible("MQGMO_LOGICAL_ORDER");
    }
    if ((gmo.matchOptions & MQMO_MATCH_MSG_TOKEN) != 0 && !sameQueueManager) {
      return Result.fail(
          MQRC_RECONNECT_Q_MGR_REQD,
          "a MsgToken means nothing to another queue manager; connect with MQCNO_RECONNECT_Q_MGR");
    }
    return Result.OK;
  }

  /** Makes a call that commits. It is made even for a lost unit, when it has no work to commit. */
  private Result commit(Call call) {
    AtomicReference<Unit> sent = new AtomicReference<>();
    Result result =
        run(
            null,
            () -> {
              sent.set(unit);
              return sender.send(call, null);
            },
            cut -> {
              if (sent.get() != Unit.IN_PROGRESS) {
                return Result.OK;
              }
              if (cut.fate == FATE_RAN) {
                return replay(call, cut);
              }
              return unsure
                  ? interrupted("the work may or may not have been committed")
                  : BACKED_OUT;
            });
    unit = Unit.NONE;
    return sent.get() == Unit.LOST && !result.failed() ? BACKED_OUT : result;
  }

  private Result disconnect(Call call) {
    // The queue manager releases the handles, however the call ends.
    handles.clear();
    Result result = commit(call);
    abort();
    return result.reason() == MQRC_BACKED_OUT ? Result.warn(MQRC_BACKED_OUT, result.why()) : result;
  }

  private Result open(OpenCall open) {
    OD asked = Descriptors.copy(open.od);
    Function<Result, Result> keep =
        result -> {
          if (!result.failed()) {
            open.handle = handles.add(new Handle(asked, open));
          }
          return result;
        };
    return run(
        null,
        () -> {
          Result result = sender.send(open, null);
          if (unsure
              && result.reason() == MQRC_OBJECT_ALREADY_EXISTS
              && !asked.dynamicQName.endsWith("*")) {
            // The call that was cut made it.
            open.od.objectName = asked.dynamicQName;
            result = sender.send(open, null);
          }
          return keep.apply(result);
        },
        cut -> cut.fate == FATE_RAN ? keep.apply(replay(open, cut)) : null);
  }

  private Result subscribe(SubscribeCall subscribe) {
    if (subscribe.sd.unsubscribe) {
      Result result = once(subscribe, null);
      return unsure && result.reason() == MQRC_NO_SUBSCRIPTION ? Result.OK : result;
    }
    SD asked = Descriptors.copy(subscribe.sd);
    int given = (asked.options & MQSO_MANAGED) != 0 ? MQHO_NONE : subscribe.destination;
    Handle provided = handles.get(given);
    boolean durable = (asked.options & MQSO_DURABLE) != 0;
    Function<Result, Result> keep =
        result -> {
          int opened = given;
          if (!result.failed()) {
            Subscription made = new Subscription(asked, subscribe, provided);
            subscribe.subscription = handles.add(made.own);
            opened = provided == null && made.queue != null ? handles.add(made.queue) : given;
          }
          subscribe.destination = opened;
          return result;
        };
    // A retained publication that went with its queue is still owed, so that call is made again.
    boolean lasts = durable || (provided != null && !provided.madeItsQueue());
    return run(
        null,
        () -> {
          subscribe.destination = handles.remote(given);
          Result result = sender.send(subscribe, null);
          if (unsure
              && durable
              && asked.jMSName.isEmpty()
              && result.reason() == MQRC_SUB_ALREADY_EXISTS) {
            // The call that was cut made it.
            subscribe.sd.options |= MQSO_RESUME;
            result = sender.send(subscribe, null);
          }
          return keep.apply(result);
        },
        cut -> cut.fate == FATE_RAN && lasts ? keep.apply(replay(subscribe, cut)) : null);
  }

  private Result close(CloseCall close) {
    Handle handle = handles.get(close.handle);
    Function<Result, Result> forget =
        result -> {
          if (!result.failed()) {
            handles.closed(close.handle, close.options);
          }
          return result;
        };
    if (handle != null && close.options == MQCO_NONE) {
      return forget.apply(handle.missing ? Result.OK : unlessBroken(close));
    }
    handles.closing = handle;
    Result result =
        run(
            null,
            () ->
                forget.apply(
                    handle != null && handle.missing ? Result.OK : sender.send(close, null)),
            cut -> cut.fate == FATE_RAN ? forget.apply(replay(close, cut)) : null);
    handles.closing = null;
    return result;
  }
}
