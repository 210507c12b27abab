package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQOO_INPUT_AS_Q_DEF;
import static com.ibm.mq.constants.CMQC.MQOO_INPUT_SHARED;
import static com.ibm.mq.constants.CMQC.MQOO_SAVE_ALL_CONTEXT;
import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static com.ibm.mq.constants.CMQC.MQRC_CALL_INTERRUPTED;
import static com.ibm.mq.constants.CMQC.MQSO_WILDCARD_CHAR;
import static com.ibm.mq.constants.CMQC.MQSO_WILDCARD_TOPIC;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_CHAR_ONLY;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQTopic;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SubscribeCall;
import io.github.emcue.jakarta.internal.error.Action;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Acknowledger;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One JMS session: its link, its unit of work, and the threads of its listeners. */
public final class SessionCore {
  final Family family;
  final SharedLink link;
  final UnitOfWork unit;
  final Gate gate;
  final Dispatcher dispatcher;
  final AsyncPuts asyncPuts;
  final Callbacks completions = new Callbacks("emcue-jms-completions");
  final Set<Receiver> receivers = ConcurrentHashMap.newKeySet();
  final Acknowledger acknowledger = this::acknowledge;

  private final int mode;

  /** Once it is set, no message is delivered. Listeners that are running can still do all. */
  private volatile boolean closing;

  private volatile boolean closed;

  SessionCore(Family family, SharedLink link, int mode) {
    this.family = family;
    this.link = link;
    this.mode = mode;
    Tuning tuning = family.tuning();
    unit = new UnitOfWork(link, mode, tuning.syncpointAllGets());
    gate = new Gate(link);
    dispatcher = new Dispatcher(this, link, gate);
    asyncPuts = new AsyncPuts(link, unit.isTransacted() ? 0 : tuning.sendCheckCount());
  }

  public Family family() {
    return family;
  }

  public int mode() {
    return mode;
  }

  /** Returns the properties that describe the session's link. */
  public Map<String, Object> identity() {
    return Family.identity(link);
  }

  public void checkOpen() throws JMSException {
    if (closed) {
      throw Problem.SESSION_CLOSED.exception("The session is closed.");
    }
  }

  boolean isClosed() {
    return closed;
  }

  boolean isClosing() {
    return closing;
  }

  boolean isDelivering() {
    return !closing && family.isDelivering();
  }

  /** Opens a destination for output. With none, each send names its own. */
  public Sender sender(MQDestination destination) throws JMSException {
    return new Sender(this, destination);
  }

  public Receiver receiver(MQDestination queue, String selector) throws JMSException {
    // The default model is exclusive, but all of a connection's sessions may use its queues.
    int input = family.ownsQueue(queue) ? MQOO_INPUT_SHARED : MQOO_INPUT_AS_Q_DEF;
    return add(Source.open(link, queue, text(selector), input | MQOO_SAVE_ALL_CONTEXT));
  }

  public Receiver subscriber(MQTopic topic, String selector, Subscription how) throws JMSException {
    if (how.name() != null || how.noLocal()) {
      family.require(Protocol.CAPABILITY_JMS, "named and noLocal subscriptions");
    }
    Subscription asked = how;
    if (how.durable() && !how.shared()) {
      if (family.clientID() == null) {
        throw Problem.ILLEGAL_STATE.exception(
            "The durable subscription " + how.name() + " needs a connection with a client id.");
      }
      if (family.tuning().clones() && !how.noLocal()) {
        asked = Subscription.sharedDurable(how.name());
      }
    }
    boolean byCharacter =
        family.tuning().characterWildcards() || topic.getWildcardFormat() == WMQ_WILDCARD_CHAR_ONLY;
    int wildcards = byCharacter ? MQSO_WILDCARD_CHAR : MQSO_WILDCARD_TOPIC;
    return add(Source.subscribe(link, topic, text(selector), asked, wildcards));
  }

  private Receiver add(Source source) {
    Receiver receiver = new Receiver(this, source);
    receivers.add(receiver);
    return receiver;
  }

  public Browser browser(MQDestination queue, String selector) throws JMSException {
    return new Browser(this, queue, text(selector));
  }

  private static String text(String selector) {
    return selector == null ? "" : selector;
  }

  public void unsubscribe(String name) throws JMSException {
    family.require(Protocol.CAPABILITY_JMS, "named subscriptions");
    SubscribeCall call = new SubscribeCall();
    call.sd.jMSName = name;
    call.sd.unsubscribe = true;
    Result result = link.call(call);
    if (result.failed()) {
      throw Action.UNSUBSCRIBE.failed(name, result);
    }
  }

  public void commit() throws JMSException {
    beginEndOfTransaction("commit");
    commitUnit();
  }

  public void rollback() throws JMSException {
    beginEndOfTransaction("roll back");
    backOutUnit();
  }

  private void beginEndOfTransaction(String verb) throws JMSException {
    checkOpen();
    if (!unit.isTransacted()) {
      throw Problem.NOT_TRANSACTED.exception("Only a transacted session can " + verb + ".");
    }
    refuseCompletionListener(verb + " its own session");
    completions.drain();
  }

  public void recover() throws JMSException {
    checkOpen();
    if (unit.isTransacted()) {
      throw Problem.TRANSACTED.exception("A transacted session cannot recover.");
    }
    backOutUnit();
  }

  /** Acknowledges every message so far, in the one mode that leaves that to the program. */
  public void acknowledge() throws JMSException {
    checkOpen();
    if (mode == CLIENT_ACKNOWLEDGE) {
      commitUnit();
    }
  }

  private void commitUnit() throws JMSException {
    boolean lostBefore = link.hasEnded();
    Result result = unit.commit();
    if (!result.failed() && result.reason() != MQRC_BACKED_OUT) {
      return;
    }
    if (lostBefore || link.hasEnded() || result.reason() == MQRC_CALL_INTERRUPTED) {
      String outcome =
          lostBefore
              ? "the connection had ended before the commit, so the work was backed out"
              : "the connection broke during the commit, so the work may or may not be committed";
      result = Result.fail(result.reason(), outcome + " (" + result.why() + ")");
    }
    throw Action.COMMIT.failed(family.queueManager(), result);
  }

  private void backOutUnit() throws JMSException {
    Result result = unit.backOut();
    if (result.failed()) {
      throw Action.ROLLBACK.failed(family.queueManager(), result);
    }
  }

  void refuseCompletionListener(String deed) throws JMSException {
    if (completions.isCurrentThread()) {
      throw Problem.ILLEGAL_STATE.exception("A completion listener may not " + deed + ".");
    }
  }

  void refuseMessageListener(String deed) throws JMSException {
    if (dispatcher.isInListener()) {
      throw Problem.ILLEGAL_STATE.exception("A message listener may not " + deed + ".");
    }
  }

  /** Waits for the listeners and receives, and then backs out what is not acknowledged. */
  public void close() throws JMSException {
    if (closed) {
      return;
    }
    refuseMessageListener("close its own session");
    refuseCompletionListener("close its own session");
    beginClose();
    awaitListeners();
    finishClose();
  }

  void beginClose() {
    closing = true;
    link.beginClose();
    gate.wake();
  }

  void awaitListeners() {
    gate.awaitDeliveries(receiver -> true);
    completions.drain();
  }

  void finishClose() {
    closed = true;
    unit.close();
    dispatcher.join();
    // Another thread's send may have had its turn since the listeners were awaited.
    completions.drain();
    completions.close();
    family.remove(this);
  }
}
