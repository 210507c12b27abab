package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQGMO_NO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT_IF_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQPER_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQPMO_NO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQPMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;

import io.github.emcue.internal.protocol.BackoutCall;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;

/**
 * Carries out a session's mode on its link's unit of work. A caller that acts on what one method
 * returns keeps the link's turn until it has.
 */
final class UnitOfWork {
  private final SharedLink link;
  private final int mode;
  private final boolean syncpointAllGets;

  /** Whether the unit may hold anything. */
  private boolean pending;

  /** Whether the queue manager backed out a transaction that the program has yet to end. */
  private boolean lost;

  UnitOfWork(SharedLink link, int mode, boolean syncpointAllGets) {
    this.link = link;
    this.mode = mode;
    this.syncpointAllGets = syncpointAllGets;
  }

  /** Says whether the client acknowledges each message itself. */
  boolean isAutomatic() {
    return mode != SESSION_TRANSACTED && mode != CLIENT_ACKNOWLEDGE;
  }

  boolean isTransacted() {
    return mode == SESSION_TRANSACTED;
  }

  boolean isEmpty() {
    return !pending;
  }

  /** Runs a program's put, which is in the unit only if the session is transacted. */
  Result put(PutCall put) {
    link.lock();
    try {
      pending |= isTransacted();
      put.pmo.options |= putOption(isTransacted());
      Result result = link.call(put);
      if (result.reason() == MQRC_BACKED_OUT && isTransacted()) {
        restart();
      }
      return result;
    } finally {
      link.unlock();
    }
  }

  /** Returns the syncpoint option for a put that is, or is not, to share the fate of the unit. */
  static int putOption(boolean inUnit) {
    return inUnit ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT;
  }

  /**
   * Returns the syncpoint option for a get. In the automatic modes, a plain receive of a message
   * that is not persistent needs no commit, and so takes one round trip.
   *
   * @param mayRefuse whether the message must be able to go back, as when a listener throws
   */
  int getOption(boolean mayRefuse) {
    if (mayRefuse || !isAutomatic()) {
      return MQGMO_SYNCPOINT;
    }
    if (pending) {
      // A listener's message is in the unit, and a commit would acknowledge it too soon.
      return MQGMO_NO_SYNCPOINT;
    }
    return syncpointAllGets ? MQGMO_SYNCPOINT : MQGMO_SYNCPOINT_IF_PERSISTENT;
  }

  /** Notes a get that found a message, and says whether the message is in the unit. */
  boolean noteGet(int option, GetCall get) {
    boolean inUnit =
        option == MQGMO_SYNCPOINT
            || (option == MQGMO_SYNCPOINT_IF_PERSISTENT && get.md.persistence == MQPER_PERSISTENT);
    pending |= inUnit;
    return inUnit;
  }

  /**
   * Begins again after the queue manager has backed out the unit. A transaction stays lost until
   * the program ends it, so that its second half is never committed without its first.
   */
  void restart() {
    backOutOwnWork();
    lost = isTransacted();
  }

  /** Commits, and gives MQRC_BACKED_OUT if it is certain that nothing was committed. */
  Result commit() {
    link.lock();
    try {
      if (lost) {
        backOut();
        return Result.fail(MQRC_BACKED_OUT, "the queue manager had backed out part of the work");
      }
      return commitOwnWork();
    } finally {
      link.unlock();
    }
  }

  Result backOut() {
    link.lock();
    try {
      lost = false;
      return backOutOwnWork();
    } finally {
      link.unlock();
    }
  }

  /** Commits what the client has done in an empty unit, which does not end a transaction. */
  Result commitOwnWork() {
    Result result = link.call(new CommitCall());
    // After any other failure the work may still be there, and a disconnect must not commit it.
    pending = result.failed() && result.reason() != MQRC_BACKED_OUT;
    return result;
  }

  Result backOutOwnWork() {
    Result result = link.call(new BackoutCall());
    pending = result.failed();
    return result;
  }

  /**
   * Commits or backs out whatever an automatic session has in the unit. If a commit fails, the
   * message is delivered again, which is all that JMS asks.
   */
  Result settle(boolean acknowledged) {
    link.lock();
    try {
      if (!isAutomatic()) {
        return Result.OK;
      }
      Result result = pending && acknowledged ? commit() : Result.OK;
      if (pending) {
        backOut();
      }
      return result;
    } finally {
      link.unlock();
    }
  }

  /** Ends the link. A disconnect would commit, so whatever is pending is backed out first. */
  void close() {
    link.lock();
    try {
      if (pending && backOut().failed()) {
        link.abort();
      }
      link.disconnect();
    } finally {
      link.unlock();
    }
  }
}
