package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQCA_BACKOUT_REQ_Q_NAME;
import static com.ibm.mq.constants.CMQC.MQCA_DEAD_LETTER_Q_NAME;
import static com.ibm.mq.constants.CMQC.MQIA_BACKOUT_THRESHOLD;
import static com.ibm.mq.constants.CMQC.MQPMO_DEFAULT_CONTEXT;
import static com.ibm.mq.constants.CMQC.MQPMO_PASS_ALL_CONTEXT;
import static com.ibm.mq.constants.CMQC.MQPMO_SET_ALL_CONTEXT;
import static com.ibm.mq.constants.CMQC.MQPMO_SYNC_RESPONSE;
import static com.ibm.mq.constants.CMQC.MQRC_CONTEXT_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static com.ibm.mq.constants.CMQC.MQRO_DISCARD_MSG;
import static com.ibm.mq.constants.CMQC.MQRO_EXCEPTION;

import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/**
 * Puts a consumer's poison messages on the backout queue or the dead-letter queue. It puts a
 * message straight after the get, while the handle still has its context, and never commits.
 */
final class Requeuer {
  private final Source source;
  private final SharedLink link;

  /** The queue's BOTHRESH and BOQNAME, which are read when they are first needed. */
  private Inquiry attributes;

  Requeuer(Source source) {
    this.source = source;
    this.link = source.link();
  }

  boolean isPoison(GetCall get) {
    if (get.md.backoutCount == 0 || attributes(get).result().failed()) {
      return false;
    }
    int threshold = attributes.numbers().get(0);
    return threshold > 0 && get.md.backoutCount >= threshold;
  }

  private Inquiry attributes(GetCall get) {
    // A refusal would only be repeated, but any other failure may pass.
    if (attributes == null
        || (attributes.result().failed() && attributes.result().reason() != MQRC_NOT_AUTHORIZED)) {
      Integer[] selectors = {MQIA_BACKOUT_THRESHOLD, MQCA_BACKOUT_REQ_Q_NAME};
      OD queue = Addressing.queue(queueOf(get));
      // With no queue manager's name, a cluster's record of the queue might answer.
      queue.objectQMgrName = link.connection().resolvedQMgrName;
      attributes =
          source.isSubscription()
              ? Inquiry.of(link, source.handle(), selectors)
              : Inquiry.of(link, queue, selectors);
      if (attributes.result().failed()) {
        Log.warn("The BOTHRESH of " + queueOf(get) + " counts as 0: " + attributes.result());
      }
    }
    return attributes;
  }

  /** Returns the local queue that a message was on, which may be behind an alias. */
  private static String queueOf(GetCall get) {
    return FixedText.trimmed(get.gmo.resolvedQName);
  }

  /**
   * Moves a message, or discards it if it asks for that, and says whether it could.
   *
   * @param inUnit whether the get was under syncpoint, as the puts then are
   */
  boolean move(GetCall get, int reason, boolean inUnit) {
    String backoutQueue = attributes(get).text();
    // A queue that is its own backout queue would go round for ever.
    if (!backoutQueue.equals(queueOf(get))
        && tryMove(get, backoutQueue, () -> Disposition.unchanged(get), inUnit)) {
      return true;
    }
    if ((get.md.report & MQRO_DISCARD_MSG) != 0) {
      Log.warn(describe(get) + " is discarded, as its report options ask.");
    } else {
      String deadLetterQueue = Inquiry.ofQueueManager(link, MQCA_DEAD_LETTER_Q_NAME).text();
      Supplier<PutCall> letter =
          () -> Disposition.deadLetter(get, reason, queueOf(get), link.connection());
      if (deadLetterQueue.equals(queueOf(get)) || !tryMove(get, deadLetterQueue, letter, inUnit)) {
        Log.warn(describe(get) + " has nowhere to go. Set the queue's BOQNAME, or a DEADQ.");
        return false;
      }
    }
    report(get, reason, inUnit);
    return true;
  }

  /** Puts a message at the back of its own queue, and says whether it could. */
  boolean putBack(GetCall get, boolean inUnit) {
    return tryMove(get, queueOf(get), () -> Disposition.unchanged(get), inUnit);
  }

  private boolean tryMove(GetCall get, String queue, Supplier<PutCall> message, boolean inUnit) {
    if (queue.isEmpty()) {
      return false;
    }
    // The message keeps its context if the user's authority allows that in either way.
    Deque<Integer> contexts = new ArrayDeque<>();
    if (!source.isSubscription()) {
      contexts.add(MQPMO_PASS_ALL_CONTEXT);
    }
    contexts.add(MQPMO_SET_ALL_CONTEXT);
    contexts.add(MQPMO_DEFAULT_CONTEXT);
    Result result;
    do {
      PutCall put = message.get();
      put.od = Addressing.queue(queue);
      put.pmo.context = source.handle();
      result = put(put, contexts.remove(), inUnit);
    } while (result.failed() && isAboutContext(result) && !contexts.isEmpty());
    Log.warn(
        describe(get)
            + (result.failed()
                ? " cannot be moved to " + queue + ": " + result
                : " is moved to " + queue + "."));
    return !result.failed();
  }

  private static boolean isAboutContext(Result result) {
    return result.reason() == MQRC_NOT_AUTHORIZED || result.reason() == MQRC_CONTEXT_NOT_AVAILABLE;
  }

  private void report(GetCall get, int reason, boolean inUnit) {
    if ((get.md.report & MQRO_EXCEPTION) == 0) {
      return;
    }
    Result result = put(Disposition.exceptionReport(get, reason), MQPMO_DEFAULT_CONTEXT, inUnit);
    if (result.failed()) {
      Log.warn(describe(get) + " gets no exception report: " + result);
    }
  }

  private Result put(PutCall put, int context, boolean inUnit) {
    put.pmo.options = context | UnitOfWork.putOption(inUnit) | MQPMO_SYNC_RESPONSE;
    return link.call(put);
  }

  private static String describe(GetCall get) {
    return "The poison message ID:" + MessageKey.of(get.md).msgID() + " on " + queueOf(get);
  }
}
