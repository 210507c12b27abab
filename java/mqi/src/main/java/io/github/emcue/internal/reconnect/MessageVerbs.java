package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_FIRST;
import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_MSG_UNDER_CURSOR;
import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_NEXT;
import static com.ibm.mq.constants.CMQC.MQGMO_LOGICAL_ORDER;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT_IF_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQGMO_UNLOCK;
import static com.ibm.mq.constants.CMQC.MQMO_MATCH_MSG_TOKEN;
import static com.ibm.mq.constants.CMQC.MQPER_NOT_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQPER_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQPMO_LOGICAL_ORDER;
import static com.ibm.mq.constants.CMQC.MQPMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_INCOMPATIBLE;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_Q_MGR_REQD;
import static com.ibm.mq.constants.CMQC.MQRC_TRUNCATED_MSG_FAILED;
import static io.github.emcue.internal.protocol.Protocol.FATE_RAN;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.AwaitedGet;
import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.GMO;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.MD;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.reconnect.Calls.Unit;
import io.github.emcue.internal.reconnect.ReplayedGets.Request;
import java.util.concurrent.atomic.AtomicReference;

/** What puts, gets and units of work do about a break. */
final class MessageVerbs {
  private static final int LEAVING_OPTIONS =
      MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_UNLOCK;

  private static final Result BACKED_OUT =
      Result.fail(
          MQRC_BACKED_OUT,
          "the connection broke, so the unit of work was backed out; roll back, and do it again");

  private final Calls calls;
  private final boolean sameQueueManager;
  private final ReplayedGets replayed;

  MessageVerbs(Calls calls, ReplayedGets replayed, boolean sameQueueManager) {
    this.calls = calls;
    this.replayed = replayed;
    this.sameQueueManager = sameQueueManager;
  }

  private static Result incompatible(String option) {
    return Result.fail(
        MQRC_RECONNECT_INCOMPATIBLE,
        option + " cannot be used on a connection that can reconnect; turn reconnection off");
  }

  Result put(PutCall put) {
    int options = put.pmo.options;
    if ((options & MQPMO_LOGICAL_ORDER) != 0 && put.od == null) {
      return incompatible("MQPMO_LOGICAL_ORDER");
    }
    if ((options & MQPMO_SYNCPOINT) == 0) {
      int context = put.pmo.context;
      boolean mayRepeat = put.md.persistence == MQPER_NOT_PERSISTENT;
      Result result =
          calls.once(put, mayRepeat ? null : "the message may or may not have been put");
      put.pmo.context = context;
      return result;
    }
    // Whatever a cut put did has been backed out, so it can be made again if it began the unit.
    Result result =
        calls.run(
            null, () -> calls.unit == Unit.LOST ? BACKED_OUT : calls.send(put, null), cut -> null);
    if (!result.failed()) {
      calls.unit = Unit.IN_PROGRESS;
    }
    return result;
  }

  Result get(GetCall get, Cancellation cancellation) {
    Result refusal = check(get.gmo);
    if (refusal.failed()) {
      return refusal;
    }
    int options = get.gmo.options;
    int interval = get.gmo.waitInterval;
    Wait wait = new Wait(interval);
    boolean joins = (options & (MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT)) != 0;
    Request request = Request.of(get.handle, get.md, get.gmo);
    Result result =
        calls.run(
            cancellation,
            () -> {
              if (replayed.answers(request)) {
                return Result.OK;
              }
              get.gmo.waitInterval = wait.left();
              return joins && calls.unit == Unit.LOST ? BACKED_OUT : calls.send(get, cancellation);
            },
            cut -> {
              if (cut.fate == FATE_RAN && tookForGood(options, cut)) {
                replayed.keep(request, cut);
              }
              return null;
            });
    if (replayed.answers(request)) {
      // Even if the link has ended meanwhile, since the message is nowhere else.
      result = Calls.replay(get, replayed.take(request));
      get.gmo.options = options;
    }
    get.gmo.waitInterval = interval;
    if (took(options, result) && underSyncpoint(options, get.md)) {
      calls.unit = Unit.IN_PROGRESS;
    }
    return result;
  }

  private static boolean tookForGood(int options, Break cut) {
    GetCall lost = new GetCall();
    return took(options, Calls.replay(lost, cut)) && !underSyncpoint(options, lost.md);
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

  Result await(AwaitCall await, Cancellation cancellation) {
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
        calls.run(
            cancellation,
            () -> {
              await.ready = await.checkOnly ? -1 : firstReplayed(await);
              if (await.ready >= 0) {
                return Result.OK;
              }
              await.waitInterval = wait.left();
              return calls.send(await, cancellation);
            },
            cut -> null);
    await.waitInterval = interval;
    return result;
  }

  private int firstReplayed(AwaitCall await) {
    for (int i = 0; i < await.gets.size(); i++) {
      AwaitedGet get = await.gets.get(i);
      if (replayed.answers(Request.of(get.handle, get.md, get.gmo))) {
        return i;
      }
    }
    return -1;
  }

  /** A wait interval, which goes on running during an outage. */
  private final class Wait {
    private final long began = System.nanoTime();
    private final int interval;

    Wait(int interval) {
      this.interval = interval;
    }

    int left() {
      if (calls.isParting()) {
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
  Result commit(Call call) {
    AtomicReference<Unit> sent = new AtomicReference<>();
    Result result =
        calls.run(
            null,
            () -> {
              sent.set(calls.unit);
              return calls.send(call, null);
            },
            cut -> {
              if (sent.get() != Unit.IN_PROGRESS) {
                return null;
              }
              if (cut.fate == FATE_RAN) {
                return Calls.replay(call, cut);
              }
              return calls.isUnsure()
                  ? Calls.interrupted("the work may or may not have been committed")
                  : BACKED_OUT;
            });
    calls.unit = Unit.NONE;
    return sent.get() == Unit.LOST && !result.failed() ? BACKED_OUT : result;
  }

  Result backout(Call call) {
    Result result = calls.unlessBroken(call);
    calls.unit = Unit.NONE;
    return result;
  }
}
