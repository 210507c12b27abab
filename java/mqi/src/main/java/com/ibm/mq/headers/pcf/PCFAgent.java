package com.ibm.mq.headers.pcf;

import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.DamagedException;
import com.ibm.mq.headers.internal.Header;
import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.Representation;
import io.github.emcue.internal.mqi.MQExceptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** Sends PCF requests to the command server and gathers the responses. Threads may share it. */
@SuppressWarnings("JdkObsolete") // IBM's signatures take a Hashtable
public class PCFAgent {
  public static final int MAXIMUM_ALLOWED_PREFIX_LENGTH = 32;

  /** Is the older form of {@link #getReplyQueueName}. */
  public String replyQueueName;

  private final ReentrantLock lock = new ReentrantLock();
  private MQQueueManager queueManager;
  private boolean ownsConnection;
  private MQQueue commands;
  private MQQueue replies;
  private String queueManagerName;
  private String modelQueueName = "SYSTEM.DEFAULT.MODEL.QUEUE";
  private String replyQueuePrefix = "";
  private int waitSeconds = 30;
  private int expirySeconds = 30;
  private int encoding = CMQC.MQENC_NATIVE;
  private int characterSet = CMQC.MQCCSI_Q_MGR;

  /** Makes an agent that is not yet connected. */
  public PCFAgent() {}

  public PCFAgent(MQQueueManager qmanager) throws MQDataException {
    connect(qmanager);
  }

  public PCFAgent(String qmanager) throws MQDataException {
    connect(qmanager);
  }

  public PCFAgent(String host, int port, String channel) throws MQDataException {
    connect(host, port, channel);
  }

  /** Uses a connection of the program's, which a disconnect leaves open. */
  public void connect(MQQueueManager qmanager) throws MQDataException {
    open(qmanager, false, null, "");
  }

  /** Sends requests to another command queue, which may be on another queue manager. */
  public void connect(MQQueueManager qmanager, String targetQueue, String targetQmanager)
      throws MQDataException {
    open(qmanager, false, targetQueue, targetQmanager);
  }

  /** Connects as MQEnvironment says. */
  public void connect(String qmanager) throws MQDataException {
    connect(qmanager, new Hashtable<>());
  }

  public void connect(String host, int port, String channel) throws MQDataException {
    connect(
        "",
        new Hashtable<>(
            Map.of(
                CMQC.TRANSPORT_PROPERTY,
                CMQC.TRANSPORT_MQSERIES_CLIENT,
                CMQC.HOST_NAME_PROPERTY,
                host,
                CMQC.PORT_PROPERTY,
                port,
                CMQC.CHANNEL_PROPERTY,
                channel)));
  }

  public void disconnect() throws MQDataException {
    lock.lock();
    try {
      try {
        if (commands != null) {
          commands.close();
        }
        if (replies != null) {
          replies.close();
        }
      } finally {
        if (ownsConnection) {
          queueManager.disconnect();
        }
      }
    } catch (MQException e) {
      throw Failures.of(e);
    } finally {
      commands = null;
      replies = null;
      ownsConnection = false;
      lock.unlock();
    }
  }

  /** Returns the responses, each with its cursor at the start, whatever they report. */
  public MQMessage[] send(int command, PCFParameter[] parameters)
      throws MQDataException, IOException {
    PCFMessage request = new PCFMessage(command);
    if (parameters != null) {
      Arrays.stream(parameters).forEach(request::addParameter);
    }
    return exchange(request);
  }

  public String getQManagerName() {
    return queueManagerName;
  }

  public String getReplyQueueName() {
    return replyQueueName;
  }

  public String getModelQueueName() {
    return modelQueueName;
  }

  /** Sets the model of the reply queue, or a local queue to use, for the next connect. */
  public void setModelQueueName(String name) {
    modelQueueName = name;
  }

  public String getReplyQueuePrefix() {
    return replyQueuePrefix;
  }

  /** Sets the start of the reply queue's name, for the next connect. */
  public void setReplyQueuePrefix(String prefix) {
    String bare = Objects.toString(prefix, "").strip().replaceFirst("\\*$", "");
    replyQueuePrefix = bare.substring(0, Math.min(bare.length(), MAXIMUM_ALLOWED_PREFIX_LENGTH));
  }

  public int getWaitInterval() {
    return waitSeconds;
  }

  public int getExpiry() {
    return expirySeconds;
  }

  public void setWaitInterval(int seconds) {
    setWaitInterval(seconds, seconds);
  }

  /** Sets how long to wait for each response, and how long a request lives. -1 is for ever. */
  public void setWaitInterval(int waitSeconds, int expirySeconds) {
    this.waitSeconds = waitSeconds;
    this.expirySeconds = expirySeconds;
  }

  public void setEncoding(int encoding) {
    this.encoding = encoding;
  }

  public void setCharacterSet(int ccsid) {
    characterSet = ccsid;
  }

  public int getPlatform() throws MQDataException {
    return inquire(CMQC.MQIA_PLATFORM);
  }

  public int getCommandLevel() throws MQDataException {
    return inquire(CMQC.MQIA_COMMAND_LEVEL);
  }

  final MQMessage[] exchange(PCFMessage request) throws MQDataException, IOException {
    lock.lock();
    try {
      checkConnected();
      MQMessage message = new MQMessage();
      message.format = CMQC.MQFMT_ADMIN;
      message.messageType = CMQC.MQMT_REQUEST;
      message.persistence = CMQC.MQPER_NOT_PERSISTENT;
      message.report = CMQC.MQRO_PASS_DISCARD_AND_EXPIRY;
      message.expiry = expirySeconds > 0 ? scaled(expirySeconds, 10) : CMQC.MQEI_UNLIMITED;
      message.replyToQueueName = replyQueueName;
      message.encoding = encoding;
      message.characterSet = characterSet;
      request.write(message);
      MQPutMessageOptions options = new MQPutMessageOptions();
      options.options = CMQC.MQPMO_NO_SYNCPOINT | CMQC.MQPMO_FAIL_IF_QUIESCING;
      commands.put(message, options);
      return responsesTo(message.messageId);
    } catch (MQException e) {
      throw Failures.of(e);
    } finally {
      lock.unlock();
    }
  }

  private MQMessage[] responsesTo(byte[] requestId) throws MQException, IOException {
    MQGetMessageOptions options = new MQGetMessageOptions();
    options.options = CMQC.MQGMO_WAIT | CMQC.MQGMO_NO_SYNCPOINT | CMQC.MQGMO_FAIL_IF_QUIESCING;
    options.matchOptions = CMQC.MQMO_MATCH_CORREL_ID;
    options.waitInterval = waitSeconds < 0 ? CMQC.MQWI_UNLIMITED : scaled(waitSeconds, 1000);
    List<MQMessage> responses = new ArrayList<>();
    MQCFH header = new MQCFH();
    do {
      MQMessage response = new MQMessage();
      response.correlationId = requestId;
      replies.get(response, options);
      responses.add(response);
      try {
        Header.decodePart(header, new Input(response, Representation.of(response)));
      } catch (DamagedException e) {
        break; // the caller meets the damage when it reads the response
      } finally {
        response.seek(0);
      }
    } while (header.control == CMQCFC.MQCFC_NOT_LAST);
    return responses.toArray(new MQMessage[0]);
  }

  private void connect(String name, Hashtable<String, Object> properties) throws MQDataException {
    MQQueueManager own;
    try {
      own = new MQQueueManager(name, properties);
    } catch (MQException e) {
      throw Failures.of(e);
    }
    open(own, true, null, "");
  }

  private void open(MQQueueManager qmanager, boolean own, String commandQueue, String target)
      throws MQDataException {
    lock.lock();
    try {
      disconnect();
      queueManager = qmanager;
      ownsConnection = own;
      queueManagerName = qmanager.getName();
      commands =
          qmanager.accessQueue(
              Objects.toString(commandQueue, "SYSTEM.ADMIN.COMMAND.QUEUE"),
              CMQC.MQOO_OUTPUT | CMQC.MQOO_FAIL_IF_QUIESCING,
              target,
              null,
              null);
      replies =
          qmanager.accessQueue(
              modelQueueName,
              CMQC.MQOO_INPUT_AS_Q_DEF | CMQC.MQOO_FAIL_IF_QUIESCING,
              null,
              replyQueuePrefix.isEmpty() ? null : replyQueuePrefix + "*",
              null);
      replyQueueName = replies.getName();
      if (!replyQueueName.equals(modelQueueName.strip())) {
        replies.setCloseOptions(CMQC.MQCO_DELETE_PURGE); // a permanent model's queue would stay
      }
    } catch (MQException e) {
      disconnect();
      throw Failures.of(e);
    } finally {
      lock.unlock();
    }
  }

  private int inquire(int selector) throws MQDataException {
    int[] value = new int[1];
    try {
      checkConnected();
      queueManager.inquire(new int[] {selector}, value, new byte[0]);
    } catch (MQException e) {
      throw Failures.of(e);
    }
    return value[0];
  }

  private void checkConnected() throws MQException {
    if (replies == null) {
      throw MQExceptions.failure(CMQC.MQRC_NOT_CONNECTED, "the agent is not connected", this);
    }
  }

  private static int scaled(int seconds, int unitsPerSecond) {
    return (int) Math.min((long) seconds * unitsPerSecond, Integer.MAX_VALUE);
  }
}
