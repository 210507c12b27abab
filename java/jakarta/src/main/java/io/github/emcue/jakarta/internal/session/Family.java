package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQCA_Q_MGR_IDENTIFIER;
import static com.ibm.mq.constants.CMQC.MQIA_COMMAND_LEVEL;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CLIENT_ID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_COMMAND_LEVEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_ID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RESOLVED_QUEUE_MANAGER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RESOLVED_QUEUE_MANAGER_ID;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.msg.client.jakarta.jms.JmsReadablePropertyContext;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.mapping.Mapping;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** One JMS connection: its own link, and the sessions whose links share its identity. */
public final class Family {
  private static final int ID_LENGTH = 24;

  private final Tuning tuning;
  private final Alarms alarms;
  private final Mapping mapping;
  private final Temporaries temporaries = new Temporaries();
  private final Refusals refusals = new Refusals();
  private final Set<SessionCore> sessions = ConcurrentHashMap.newKeySet();

  /** Guards the change of link that a client id needs, and what must not overlap with it. */
  private final ReentrantLock setup = new ReentrantLock();

  private volatile Settings settings;
  private volatile SharedLink link;

  /** Whether it is too late to set a client id. */
  private volatile boolean used;

  private volatile boolean started;
  private volatile boolean closed;

  /** Connects. */
  public Family(Settings given, JmsReadablePropertyContext factory) throws JMSException {
    tuning = Tuning.of(factory);
    alarms = new Alarms(given.queueManager, tuning);
    connect(given, Objects.toString(factory.getStringProperty(CLIENT_ID), ""));
    try {
      mapping = new Mapping(queueManager(), factory);
    } catch (JMSException e) {
      link.disconnect();
      throw e;
    }
  }

  private void connect(Settings given, String clientID) throws JMSException {
    Settings next = given.copy();
    next.clientID = clientID;
    // Clones are one family, since that is who may share a client id.
    boolean clone = tuning.clones() && !clientID.isEmpty();
    UUID id = clone ? UUID.nameUUIDFromBytes(clientID.getBytes(UTF_8)) : UUID.randomUUID();
    next.family =
        ByteBuffer.allocate(ID_LENGTH)
            .putLong(id.getMostSignificantBits())
            .putLong(id.getLeastSignificantBits())
            .array();
    link = new SharedLink(next, alarms::onConnectionEvent);
    settings = next;
  }

  /** Returns the properties that describe the connection's own link. */
  public Map<String, Object> identity() {
    Map<String, Object> identity = new HashMap<>(identity(link));
    Inquiry inquiry = Inquiry.ofQueueManager(link, MQIA_COMMAND_LEVEL, MQCA_Q_MGR_IDENTIFIER);
    if (!inquiry.result().failed()) {
      identity.put(WMQ_COMMAND_LEVEL, inquiry.numbers().get(0));
      identity.put(WMQ_RESOLVED_QUEUE_MANAGER_ID, inquiry.text());
    }
    return identity;
  }

  static Map<String, Object> identity(SharedLink link) {
    ConnectCall connection = link.connection();
    return Map.of(
        WMQ_RESOLVED_QUEUE_MANAGER,
        connection.resolvedQMgrName,
        WMQ_CONNECTION_ID,
        HexFormat.of().withUpperCase().formatHex(connection.connectionID));
  }

  public String queueManager() {
    return link.connection().resolvedQMgrName;
  }

  Tuning tuning() {
    return tuning;
  }

  Alarms alarms() {
    return alarms;
  }

  Mapping mapping() {
    return mapping;
  }

  Refusals refusals() {
    return refusals;
  }

  /** Says whether the caller may be given a message. While stop waits for a listener, that may. */
  boolean isDelivering() {
    return started || sessions.stream().anyMatch(session -> session.dispatcher.isInListener());
  }

  void require(int capability, String feature) throws JMSException {
    if ((link.connection().capabilities & capability) == 0) {
      throw Problem.NOT_SUPPORTED.exception(
          "The queue manager " + queueManager() + " is too old for " + feature + ".");
    }
  }

  public void checkOpen() throws JMSException {
    if (closed) {
      throw Problem.CONNECTION_CLOSED.exception("The connection is closed.");
    }
  }

  /** Returns the client id, or null. */
  public String clientID() {
    return settings.clientID.isEmpty() ? null : settings.clientID;
  }

  public void setClientID(String clientID) throws JMSException {
    setup.lock();
    try {
      checkOpen();
      if (clientID() != null) {
        throw Problem.CLIENT_ID_FIXED.exception("The client id is " + clientID() + " already.");
      }
      if (used) {
        throw Problem.CLIENT_ID_TOO_LATE.exception("The connection has been used already.");
      }
      if (clientID == null || clientID.isEmpty()) {
        throw Problem.BAD_CLIENT_ID.exception("A client id may not be null or empty.");
      }
      require(Protocol.CAPABILITY_JMS, "client ids");
      SharedLink anonymous = link;
      connect(settings, clientID);
      anonymous.disconnect();
      if (alarms.listener() != null) {
        alarms.watch(link);
      }
    } finally {
      setup.unlock();
    }
  }

  /** Fixes the client id, and so the link. */
  private void use() throws JMSException {
    setup.lock();
    try {
      checkOpen();
      used = true;
    } finally {
      setup.unlock();
    }
  }

  public ExceptionListener exceptionListener() {
    return alarms.listener();
  }

  public void setExceptionListener(ExceptionListener listener) throws JMSException {
    checkOpen();
    alarms.setListener(listener);
    if (listener != null) {
      watch();
    }
  }

  private void watch() {
    setup.lock();
    try {
      alarms.watch(link);
    } finally {
      setup.unlock();
    }
  }

  public SessionCore createSession(int mode) throws JMSException {
    use();
    SessionCore session = new SessionCore(this, connectSession(), mode);
    sessions.add(session);
    if (closed) {
      session.close();
      checkOpen();
    }
    return session;
  }

  /**
   * A group of queue managers may lead a session away from the connection's temporary queues, so it
   * then asks for the connection's own. If that has gone, another serves.
   */
  private SharedLink connectSession() throws JMSException {
    SharedLink first = new SharedLink(settings, alarms::onSessionEvent);
    if (first.connection().resolvedQMgrName.equals(queueManager())) {
      return first;
    }
    Settings same = settings.copy();
    same.groupMember = queueManager();
    try {
      SharedLink second = new SharedLink(same, alarms::onSessionEvent);
      first.disconnect();
      return second;
    } catch (JMSException e) {
      Log.warn("A session is on another queue manager than its connection.", e);
      return first;
    }
  }

  void remove(SessionCore session) {
    sessions.remove(session);
  }

  public Temporary createTemporaryQueue() throws JMSException {
    Temporary queue = temporaries.createQueue(this, link);
    // After a break, the link must reconnect and make the queue again although it is idle.
    watch();
    return queue;
  }

  public Temporary createTemporaryTopic() {
    return Temporaries.createTopic(this);
  }

  boolean ownsQueue(MQDestination queue) {
    return temporaries.has(Addressing.name(queue));
  }

  void delete(Temporary temporary) throws JMSException {
    for (SessionCore session : sessions) {
      for (Receiver receiver : session.receivers) {
        if (temporary.is(receiver.destination())) {
          throw Problem.ILLEGAL_STATE.exception(
              "The temporary destination " + temporary.name() + " still has a consumer.");
        }
      }
    }
    temporaries.delete(link, temporary);
  }

  public void start() throws JMSException {
    checkOpen();
    if (!started) {
      use();
      started = true;
      sessions.forEach(session -> session.gate.wake());
    }
  }

  /** Stops delivery, and waits for the listeners and receives that have a message. */
  public void stop() throws JMSException {
    use();
    for (SessionCore session : sessions) {
      session.refuseMessageListener("stop its own connection");
    }
    started = false;
    sessions.forEach(session -> session.gate.wake());
    sessions.forEach(session -> session.gate.awaitDeliveries(receiver -> !started));
  }

  /** Throws if the caller is a listener, for which closing would have to wait. */
  private void checkMayClose() throws JMSException {
    for (SessionCore session : sessions) {
      session.refuseMessageListener("close its own connection");
      session.refuseCompletionListener("close its own connection");
    }
  }

  public void close() throws JMSException {
    checkMayClose();
    alarms.silence();
    link.beginClose();
    // Until every listener has returned, each may use any session, or even make one.
    sessions.forEach(SessionCore::beginClose);
    sessions.forEach(SessionCore::awaitListeners);
    setup.lock();
    try {
      closed = true;
    } finally {
      setup.unlock();
    }
    for (SessionCore session : sessions) {
      session.beginClose();
      session.awaitListeners();
      session.finishClose();
    }
    temporaries.close(link);
    link.disconnect();
    alarms.close();
  }
}
