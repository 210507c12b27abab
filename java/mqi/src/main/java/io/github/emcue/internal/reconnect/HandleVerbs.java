package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQCO_NONE;
import static com.ibm.mq.constants.CMQC.MQHO_NONE;
import static com.ibm.mq.constants.CMQC.MQRC_NO_SUBSCRIPTION;
import static com.ibm.mq.constants.CMQC.MQRC_OBJECT_ALREADY_EXISTS;
import static com.ibm.mq.constants.CMQC.MQRC_SUB_ALREADY_EXISTS;
import static com.ibm.mq.constants.CMQC.MQSO_DURABLE;
import static com.ibm.mq.constants.CMQC.MQSO_MANAGED;
import static com.ibm.mq.constants.CMQC.MQSO_RESUME;
import static io.github.emcue.internal.protocol.Protocol.FATE_RAN;

import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.Descriptors;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SD;
import io.github.emcue.internal.protocol.SubscribeCall;
import java.util.function.Function;

/** What the verbs that make and close handles do about a break. */
final class HandleVerbs {
  private final Calls calls;
  private final Handles handles;

  HandleVerbs(Calls calls, Handles handles) {
    this.calls = calls;
    this.handles = handles;
  }

  Result open(OpenCall open) {
    OD asked = Descriptors.copy(open.od);
    Function<Result, Result> keep =
        result -> {
          if (!result.failed()) {
            open.handle = handles.add(new Handle(asked, open));
          }
          return result;
        };
    return calls.run(
        null,
        () -> {
          Result result = calls.send(open, null);
          if (calls.isUnsure()
              && result.reason() == MQRC_OBJECT_ALREADY_EXISTS
              && !asked.dynamicQName.endsWith("*")) {
            // The call that was cut made it.
            open.od.objectName = asked.dynamicQName;
            result = calls.send(open, null);
          }
          return keep.apply(result);
        },
        cut -> cut.fate == FATE_RAN ? keep.apply(Calls.replay(open, cut)) : null);
  }

  Result subscribe(SubscribeCall subscribe) {
    if (subscribe.sd.unsubscribe) {
      Result result = calls.once(subscribe, null);
      return calls.isUnsure() && result.reason() == MQRC_NO_SUBSCRIPTION ? Result.OK : result;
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
    return calls.run(
        null,
        () -> {
          subscribe.destination = handles.remote(given);
          Result result = calls.send(subscribe, null);
          if (calls.isUnsure()
              && durable
              && asked.jMSName.isEmpty()
              && result.reason() == MQRC_SUB_ALREADY_EXISTS) {
            // The call that was cut made it.
            subscribe.sd.options |= MQSO_RESUME;
            result = calls.send(subscribe, null);
          }
          return keep.apply(result);
        },
        cut -> cut.fate == FATE_RAN && lasts ? keep.apply(Calls.replay(subscribe, cut)) : null);
  }

  Result close(CloseCall close) {
    Handle handle = handles.get(close.handle);
    Function<Result, Result> forget =
        result -> {
          if (!result.failed()) {
            handles.closed(close.handle, close.options);
          }
          return result;
        };
    if (handle != null && close.options == MQCO_NONE) {
      return forget.apply(handle.missing ? Result.OK : calls.unlessBroken(close));
    }
    handles.closing = handle;
    Result result =
        calls.run(
            null,
            () ->
                forget.apply(
                    handle != null && handle.missing ? Result.OK : calls.send(close, null)),
            cut -> cut.fate == FATE_RAN ? forget.apply(Calls.replay(close, cut)) : null);
    handles.closing = null;
    return result;
  }
}
