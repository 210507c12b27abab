package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQHO_NONE;
import static com.ibm.mq.constants.CMQC.MQHO_UNUSABLE_HOBJ;
import static com.ibm.mq.constants.CMQC.MQOO_INQUIRE;
import static com.ibm.mq.constants.CMQC.MQRC_NO_SUBSCRIPTION;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_OBJECT_NAME;
import static com.ibm.mq.constants.CMQC.MQ_Q_MGR_IDENTIFIER_LENGTH;

import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.InquireCall;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A link's open handles, from oldest to newest. The queue manager's MAXHANDS bounds them. */
final class Handles {
  private final Map<Integer, Handle> open = new LinkedHashMap<>();

  /** It prompts the link to notice a break, and is null unless that is part of a JMS connection. */
  private final Runnable prompt;

  private int last;

  /** The handle whose close is in progress, and may already have deleted its object. */
  Handle closing;

  Handles(Runnable prompt) {
    this.prompt = prompt;
  }

  /** Returns the number by which the program will know a handle. */
  int add(Handle handle) {
    do {
      last = last == Integer.MAX_VALUE ? 1 : last + 1;
    } while (open.putIfAbsent(last, handle) != null);
    if (prompt != null && handle.madeItsQueue()) {
      TemporaryQueues.add(handle.name(), prompt);
    }
    return last;
  }

  /** Returns null for a number that is not open. */
  Handle get(int number) {
    return open.get(number);
  }

  /** Turns a number that is not open into one that the queue manager refuses. */
  int remote(int number) {
    Handle handle = open.get(number);
    if (handle != null && !handle.missing) {
      return handle.remote;
    }
    return number == MQHO_NONE ? MQHO_NONE : MQHO_UNUSABLE_HOBJ;
  }

  void closed(int number, int options) {
    Handle handle = open.remove(number);
    if (handle == null) {
      return;
    }
    handle.closed = true;
    if (handle.subscription != null && handle.subscription.own.equals(handle)) {
      handle.subscription.closed(options);
    } else if (prompt != null && handle.madeItsQueue()) {
      TemporaryQueues.remove(handle.name(), prompt);
    }
  }

  void clear() {
    open.clear();
  }

  /** Says from any thread that the link will make none of its temporary queues again. */
  void disown() {
    if (prompt != null) {
      TemporaryQueues.removeAll(prompt);
    }
  }

  /** Goes from oldest to newest, so that a dynamic queue is there for the handles that name it. */
  Result restore(Link link) {
    for (Handle handle : open.values()) {
      Subscription subscription = handle.subscription;
      Result result = Result.OK;
      if (subscription == null) {
        result = handle.reopen(link);
      } else if (subscription.own.equals(handle) || subscription.own.closed) {
        result = subscription.restore(link);
      }
      boolean gone =
          result.reason() == MQRC_UNKNOWN_OBJECT_NAME || result.reason() == MQRC_NO_SUBSCRIPTION;
      // JMS sessions hold other connections' temporary queues, which come back later or never.
      if (gone && (handle.equals(closing) || (prompt != null && subscription == null))) {
        handle.missing = true;
      } else if (result.failed()) {
        return Result.fail(
            result.reason(),
            "the handle of \"%s\" could not be restored: %s"
                .formatted(handle.name(), result.why()));
      }
    }
    return Result.OK;
  }

  /** Opens an object, reads one number or name into an inquiry, and closes it. */
  static Result inquire(Link link, int type, String name, int selector, InquireCall inquiry) {
    OpenCall open = new OpenCall();
    open.od.objectType = type;
    open.od.objectName = name;
    open.options = MQOO_INQUIRE;
    Result result = link.call(open);
    if (result.failed()) {
      return result;
    }
    inquiry.handle = open.handle;
    inquiry.selectors = List.of(selector);
    inquiry.intRoom = 1;
    inquiry.charRoom = MQ_Q_MGR_IDENTIFIER_LENGTH;
    result = link.call(inquiry);
    CloseCall close = new CloseCall();
    close.handle = open.handle;
    return result.failed() ? result : link.call(close);
  }
}
