package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.protocol.BackoutCall;
import io.github.emcue.internal.protocol.BeginCall;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.StatCall;
import java.net.URL;
import java.util.Hashtable;
import java.util.Map;
import java.util.Objects;

/**
 * A connection to a queue manager. Threads may share it, and their calls run one at a time. The
 * properties that a constructor takes override those of {@link MQEnvironment}.
 */
@SuppressWarnings("JdkObsolete") // IBM's signatures take a Hashtable
public class MQQueueManager extends MQManagedObject {
  /** Is the older form of {@link #isConnected()}. */
  public volatile boolean isConnected;

  private final Connection connection;
  private boolean inquiryOpen;

  public MQQueueManager(String queueManagerName) throws MQException {
    this(queueManagerName, null, null, null);
  }

  public MQQueueManager(String queueManagerName, Hashtable<?, ?> properties) throws MQException {
    this(queueManagerName, properties, null, null);
  }

  public MQQueueManager(String queueManagerName, MQConnectionManager connectionManager)
      throws MQException {
    this(queueManagerName, null, null, connectionManager);
  }

  public MQQueueManager(String queueManagerName, URL channelTable) throws MQException {
    this(queueManagerName, null, channelTable, null);
  }

  public MQQueueManager(
      String queueManagerName, Hashtable<?, ?> properties, MQConnectionManager connectionManager)
      throws MQException {
    this(queueManagerName, properties, null, connectionManager);
  }

  public MQQueueManager(String queueManagerName, Hashtable<?, ?> properties, URL channelTable)
      throws MQException {
    this(queueManagerName, properties, channelTable, null);
  }

  public MQQueueManager(
      String queueManagerName, URL channelTable, MQConnectionManager connectionManager)
      throws MQException {
    this(queueManagerName, null, channelTable, connectionManager);
  }

  public MQQueueManager(String queueManagerName, int options) throws MQException {
    this(queueManagerName, options, null);
  }

  public MQQueueManager(String queueManagerName, int options, MQConnectionManager connectionManager)
      throws MQException {
    this(
        queueManagerName,
        new Hashtable<>(Map.of(CMQC.CONNECT_OPTIONS_PROPERTY, options)),
        null,
        connectionManager);
  }

  public MQQueueManager(
      String queueManagerName,
      Hashtable<?, ?> properties,
      URL channelTable,
      MQConnectionManager connectionManager)
      throws MQException {
    ConnectionRequest request = new ConnectionRequest(queueManagerName, properties, channelTable);
    MQConnectionManager manager =
        Objects.requireNonNullElseGet(
            connectionManager, MQEnvironment::getDefaultConnectionManager);
    connection = new Connection(this, request, manager);
    connectionReference = this;
    name = connection.queueManagerName();
    openOptions = CMQC.MQOO_INQUIRE;
    isOpen = true;
    isConnected = true;
  }

  /** Is true until a disconnect, or until a call finds the connection lost. */
  public boolean isConnected() {
    return isConnected;
  }

  /** Commits the unit of work, closes every object, and ends the connection or pools it. */
  public void disconnect() throws MQException {
    connection.end();
  }

  public void begin() throws MQException {
    connection.call(new BeginCall(), this);
  }

  public void commit() throws MQException {
    connection.call(new CommitCall(), this);
  }

  public void backout() throws MQException {
    connection.call(new BackoutCall(), this);
  }

  /** Reports on the asynchronous puts since it was last called. */
  public MQAsyncStatus getAsyncStatus() throws MQException {
    StatCall call = new StatCall();
    connection.call(call, this);
    return new MQAsyncStatus(call);
  }

  public MQQueue accessQueue(String queueName, int openOptions) throws MQException {
    return accessQueue(queueName, openOptions, null, null, null);
  }

  public MQQueue accessQueue(
      String queueName,
      int openOptions,
      String queueManagerName,
      String dynamicQueueName,
      String alternateUserId)
      throws MQException {
    return new MQQueue(
        this, queueName, openOptions, queueManagerName, dynamicQueueName, alternateUserId);
  }

  public MQProcess accessProcess(String processName, int openOptions) throws MQException {
    return accessProcess(processName, openOptions, null, null);
  }

  public MQProcess accessProcess(
      String processName, int openOptions, String queueManagerName, String alternateUserId)
      throws MQException {
    return new MQProcess(this, processName, openOptions, queueManagerName, alternateUserId);
  }

  public MQDistributionList accessDistributionList(MQDistributionListItem[] items, int openOptions)
      throws MQException {
    return accessDistributionList(items, openOptions, null);
  }

  public MQDistributionList accessDistributionList(
      MQDistributionListItem[] items, int openOptions, String alternateUserId) throws MQException {
    return new MQDistributionList(this, items, openOptions, alternateUserId);
  }

  public MQTopic accessTopic(String topicName, String topicObject, int openAs, int options)
      throws MQException {
    return new MQTopic(this, topicName, topicObject, openAs, options);
  }

  public MQTopic accessTopic(
      String topicName, String topicObject, int openAs, int options, String alternateUserId)
      throws MQException {
    return new MQTopic(this, topicName, topicObject, openAs, options, alternateUserId);
  }

  public MQTopic accessTopic(
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName)
      throws MQException {
    return new MQTopic(this, topicName, topicObject, options, alternateUserId, subscriptionName);
  }

  public MQTopic accessTopic(
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName,
      Hashtable<?, ?> parameters)
      throws MQException {
    return new MQTopic(
        this, topicName, topicObject, options, alternateUserId, subscriptionName, parameters);
  }

  public MQTopic accessTopic(
      MQDestination destination, String topicName, String topicObject, int options)
      throws MQException {
    return new MQTopic(this, destination, topicName, topicObject, options);
  }

  public MQTopic accessTopic(
      MQDestination destination,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId)
      throws MQException {
    return new MQTopic(this, destination, topicName, topicObject, options, alternateUserId);
  }

  public MQTopic accessTopic(
      MQDestination destination,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName)
      throws MQException {
    return new MQTopic(
        this, destination, topicName, topicObject, options, alternateUserId, subscriptionName);
  }

  public MQTopic accessTopic(
      MQDestination destination,
      String topicName,
      String topicObject,
      int options,
      String alternateUserId,
      String subscriptionName,
      Hashtable<?, ?> parameters)
      throws MQException {
    return new MQTopic(
        this,
        destination,
        topicName,
        topicObject,
        options,
        alternateUserId,
        subscriptionName,
        parameters);
  }

  /** Opens a queue, puts one message and closes the queue, as MQPUT1 does. */
  public void put(String queueName, MQMessage message) throws MQException {
    put(queueName, message, new MQPutMessageOptions());
  }

  public void put(String queueName, MQMessage message, MQPutMessageOptions options)
      throws MQException {
    put(queueName, null, message, options);
  }

  public void put(String queueName, String queueManagerName, MQMessage message) throws MQException {
    put(queueName, queueManagerName, message, new MQPutMessageOptions());
  }

  public void put(
      String queueName, String queueManagerName, MQMessage message, MQPutMessageOptions options)
      throws MQException {
    put(queueName, queueManagerName, message, options, null);
  }

  public void put(
      String queueName,
      String queueManagerName,
      MQMessage message,
      MQPutMessageOptions options,
      String alternateUserId)
      throws MQException {
    put(CMQC.MQOT_Q, queueName, queueManagerName, null, message, options, alternateUserId);
  }

  /** Is MQPUT1 to an object whose type is MQOT_Q or MQOT_TOPIC. */
  public void put(int type, String destinationName, MQMessage message) throws MQException {
    put(type, destinationName, message, new MQPutMessageOptions());
  }

  public void put(int type, String destinationName, MQMessage message, MQPutMessageOptions options)
      throws MQException {
    put(type, destinationName, null, null, message, options);
  }

  public void put(
      int type,
      String destinationName,
      String queueManagerName,
      String topicString,
      MQMessage message)
      throws MQException {
    put(type, destinationName, queueManagerName, topicString, message, new MQPutMessageOptions());
  }

  public void put(
      int type,
      String destinationName,
      String queueManagerName,
      String topicString,
      MQMessage message,
      MQPutMessageOptions options)
      throws MQException {
    put(type, destinationName, queueManagerName, topicString, message, options, null);
  }

  public void put(
      int type,
      String destinationName,
      String queueManagerName,
      String topicString,
      MQMessage message,
      MQPutMessageOptions options,
      String alternateUserId)
      throws MQException {
    PutCall call = new PutCall();
    call.od = descriptor(type, destinationName, queueManagerName, alternateUserId);
    call.od.objectString = Objects.toString(topicString, "");
    check(putMessage(call, message, options));
  }

  public int getCharacterSet() throws MQException {
    return getInt(CMQC.MQIA_CODED_CHAR_SET_ID);
  }

  public int getCommandLevel() throws MQException {
    return getInt(CMQC.MQIA_COMMAND_LEVEL);
  }

  public int getMaximumMessageLength() throws MQException {
    return getInt(CMQC.MQIA_MAX_MSG_LENGTH);
  }

  public int getMaximumPriority() throws MQException {
    return getInt(CMQC.MQIA_MAX_PRIORITY);
  }

  public int getSyncpointAvailability() throws MQException {
    return getInt(CMQC.MQIA_SYNCPOINT);
  }

  public boolean getDistributionListCapable() {
    try {
      return getInt(CMQC.MQIA_DIST_LISTS) == CMQC.MQDL_SUPPORTED;
    } catch (MQException e) {
      return false; // the signature has no way to report it
    }
  }

  public String getCommandInputQueueName() throws MQException {
    return getAttributeString(CMQC.MQCA_COMMAND_INPUT_Q_NAME, CMQC.MQ_Q_NAME_LENGTH);
  }

  /** Closes the object that gives the queue manager's attributes. The connection stays. */
  @Override
  public void close() throws MQException {
    if (inquiryOpen) {
      super.close();
    }
    isOpen = false;
  }

  /** Opens the object when it is first needed, so that connecting takes no authority to inquire. */
  @Override
  final int handle() throws MQException {
    if (isOpen && !inquiryOpen) {
      open(this, descriptor(CMQC.MQOT_Q_MGR, "", "", ""), openOptions);
      inquiryOpen = true;
    }
    return super.handle();
  }

  @Override
  final Connection connection() {
    return connection;
  }
}
