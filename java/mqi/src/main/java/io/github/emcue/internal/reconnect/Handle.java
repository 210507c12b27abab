package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQIA_DEFINITION_TYPE;
import static com.ibm.mq.constants.CMQC.MQOO_FAIL_IF_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQOT_Q;
import static com.ibm.mq.constants.CMQC.MQQDT_TEMPORARY_DYNAMIC;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_OBJECT_ALREADY_EXISTS;

import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.protocol.Descriptors;
import io.github.emcue.internal.protocol.InquireCall;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Result;

/** One of the program's handles, and how to open it again. */
final class Handle {
  /** Its number on the latest connection. */
  int remote;

  boolean closed;

  /** Its queue was missing at a reconnection, so it is opened at its next use. */
  boolean missing;

  /**
   * It is set for a subscription, and for a queue that a Subscribe opened. The rest is then not.
   */
  final Subscription subscription;

  private OD od;
  private int options;

  /** The model of a dynamic queue that this handle made, and which od names. */
  private String model;

  Handle(int remote, Subscription subscription) {
    this.remote = remote;
    this.subscription = subscription;
  }

  /** Takes the descriptor as it was before a call, and the call once it has succeeded. */
  Handle(OD asked, OpenCall opened) {
    this(opened.handle, null);
    od = Descriptors.copy(asked);
    options = opened.options & ~MQOO_FAIL_IF_QUIESCING;
    if (od.objectType == MQOT_Q
        && od.recsPresent == 0
        && !od.objectName.strip().equals(opened.od.objectName.strip())) {
      model = od.objectName;
      od.objectName = opened.od.objectName;
    }
  }

  boolean madeItsQueue() {
    return model != null;
  }

  String name() {
    if (subscription != null) {
      return subscription.topic();
    }
    return od.objectName.isEmpty() ? od.objectString : od.objectName;
  }

  Result reopen(Link link) {
    if (model == null) {
      return open(link, Descriptors.copy(od));
    }
    InquireCall inquiry = new InquireCall();
    Result found = Handles.inquire(link, MQOT_Q, od.objectName, MQIA_DEFINITION_TYPE, inquiry);
    if (found.reason() == MQRC_CONNECTION_BROKEN) {
      return found;
    }
    // A temporary queue of that name is another program's, and making ours fails as it should.
    // A user who may not inquire is refused whether or not the queue is there.
    if (found.failed() || inquiry.ints.contains(MQQDT_TEMPORARY_DYNAMIC)) {
      OD fromModel = Descriptors.copy(od);
      fromModel.objectName = model;
      fromModel.dynamicQName = od.objectName;
      Result made = open(link, fromModel);
      if (made.reason() != MQRC_OBJECT_ALREADY_EXISTS || !found.failed()) {
        return made;
      }
    }
    return open(link, Descriptors.copy(od));
  }

  private Result open(Link link, OD target) {
    OpenCall call = new OpenCall();
    call.od = target;
    call.options = options;
    Result result = link.call(call);
    if (!result.failed()) {
      remote = call.handle;
      missing = false;
    }
    return result;
  }
}
