package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQCA_Q_MGR_IDENTIFIER;
import static com.ibm.mq.constants.CMQC.MQOT_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static com.ibm.mq.constants.CMQC.MQRC_NO_MSG_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECTED;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_FAILED;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECT_QMID_MISMATCH;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.LinkListener;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.InquireCall;
import io.github.emcue.internal.protocol.Result;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;

/**
 * The series of sockets under one link, and the outages between them. Only the call in progress may
 * use it, except for part and end.
 */
final class Connection {
  static final Result CANCELLED =
      Result.fail(MQRC_NO_MSG_AVAILABLE, "the wait was cancelled while reconnecting");

  private static final System.Logger LOG = System.getLogger("io.github.emcue.reconnect");

  /** A socket that has answered no call must last this long to start the delays afresh. */
  private static final long SOUND_NANOS = SECONDS.toNanos(5);

  private final Policy policy;
  private final Handles handles;
  private final LinkListener listener;

  /** The QMID, or if that may not be read the name. It is null if any queue manager will do. */
  private String identity;

  private int attempts;
  private long connectedAt = System.nanoTime();

  // These change under this object's monitor. The dialer holds the password, so it goes at the end.
  private volatile SocketLink socket;
  private volatile Outage outage;
  private volatile Result ended;
  private volatile boolean parting;
  private Dialer dialer;

  Connection(SocketLink first, Dialer dialer, Policy policy, Handles handles, LinkListener listener)
      throws ConnectException {
    this.socket = first;
    this.dialer = dialer;
    this.policy = policy;
    this.handles = handles;
    this.listener = listener;
    Result result = checkIdentity(first);
    if (result.failed()) {
      first.abort();
      throw new ConnectException(result, null);
    }
  }

  /** Returns the latest socket, which during an outage is the one that broke. */
  SocketLink socket() {
    return socket;
  }

  boolean inOutage() {
    return outage != null && ended == null;
  }

  boolean isParting() {
    return parting;
  }

  boolean hasEnded() {
    return ended != null;
  }

  /**
   * Reports whether a call's result means that the socket has broken, and if so starts dialling.
   */
  boolean brokeWith(Result result) {
    boolean broke = result.reason() == MQRC_CONNECTION_BROKEN;
    if (!broke || System.nanoTime() - connectedAt > SOUND_NANOS) {
      attempts = 0;
    }
    if (broke) {
      begin(socket.lastBreak(), System.nanoTime(), result);
    }
    return broke;
  }

  private void begin(Break cut, long began, Result cause) {
    if (cut == null) {
      lose(
          Result.fail(
              MQRC_CONNECTION_BROKEN,
              "it does not reconnect after an end like this one: " + cause.why()));
      return;
    }
    synchronized (this) {
      if (ended == null) {
        outage = new Outage(policy, cut, began, attempts);
        if (parting) {
          outage.part();
        }
        outage.start(dialer, this::tell, cause);
      }
    }
  }

  /**
   * Returns once there is a socket with every handle restored, the link has ended, or the wait is
   * cancelled. The first fate that a queue manager gives goes to settle, before any restoring.
   */
  Result await(Cancellation cancellation, Consumer<Break> settle) {
    boolean settled = false;
    while (inOutage()) {
      Outage waited = outage;
      Outage.Outcome outcome = waited.await(cancellation);
      if (outcome == null) {
        return CANCELLED;
      }
      if (outcome.link() == null) {
        lose(outcome.failure());
        break;
      }
      if (!settled) {
        settled = true;
        settle.accept(waited.cut());
      }
      attempts = waited.attempts();
      restore(waited, outcome.link());
    }
    return ended == null ? Result.OK : ended;
  }

  private void restore(Outage waited, SocketLink next) {
    Result result = checkIdentity(next);
    if (!result.failed()) {
      result = handles.restore(next);
    }
    if (!result.failed()) {
      adopt(next);
      return;
    }
    next.abort();
    if (result.reason() == MQRC_RECONNECT_QMID_MISMATCH) {
      lose(result);
    } else if (!Outage.MAY_PASS.contains(result.reason())) {
      lose(Result.fail(MQRC_RECONNECT_FAILED, "the connection was made again, but gave " + result));
    } else if (waited.nanosLeft() <= 0 || parting) {
      lose(parting ? result : waited.timedOut(result).failure());
    } else {
      begin(next.lastBreak(), waited.began(), result);
    }
  }

  private void adopt(SocketLink next) {
    synchronized (this) {
      if (ended != null) {
        return;
      }
      socket = next;
      outage = null;
    }
    connectedAt = System.nanoTime();
    String name = next.connection().resolvedQMgrName;
    tell(Result.warn(MQRC_RECONNECTED, "the connection to queue manager " + name + " is restored"));
  }

  private Result checkIdentity(SocketLink link) {
    if (!policy.sameQueueManager()) {
      return Result.OK;
    }
    InquireCall inquiry = new InquireCall();
    Result result = Handles.inquire(link, MQOT_Q_MGR, "", MQCA_Q_MGR_IDENTIFIER, inquiry);
    if (result.failed() && result.reason() != MQRC_NOT_AUTHORIZED) {
      return result;
    }
    String found =
        result.failed() ? link.connection().resolvedQMgrName : FixedText.trimmed(inquiry.chars);
    if (identity == null) {
      identity = found;
    }
    return identity.equals(found)
        ? Result.OK
        : Result.fail(
            MQRC_RECONNECT_QMID_MISMATCH,
            "the program may reconnect only to queue manager %s, and reached %s"
                .formatted(identity, found));
  }

  private void tell(Result event) {
    if (ended == null || event.failed()) {
      LOG.log(event.failed() ? Level.WARNING : Level.DEBUG, event::toString);
      if (listener != null) {
        listener.on(event);
      }
    }
  }

  private void lose(Result result) {
    if (end(result) && !parting) {
      tell(result);
    }
  }

  /** Says from any thread that the program is disconnecting, so that no call waits for long. */
  synchronized void part() {
    parting = true;
    if (outage != null) {
      outage.part();
    }
  }

  /** Hangs up from any thread, and reports whether this was what ended the link. */
  boolean end(Result result) {
    synchronized (this) {
      if (ended != null) {
        return false;
      }
      ended = result;
      dialer = null;
    }
    socket.abort();
    if (outage != null) {
      outage.stop(result);
    }
    handles.disown();
    return true;
  }
}
