package com.ibm.mq;

import static io.github.emcue.internal.mqi.DescriptorText.name;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.protocol.OD;

/** An open queue. Its attributes need MQOO_INQUIRE to be read, and MQOO_SET to be changed. */
public class MQQueue extends MQDestination {
  /** Opens a queue. The last three names may be null. */
  public MQQueue(
      MQQueueManager qMgr,
      String queueName,
      int openOptions,
      String queueManagerName,
      String dynamicQueueName,
      String alternateUserId)
      throws MQException {
    OD od = descriptor(CMQC.MQOT_Q, queueName, queueManagerName, alternateUserId);
    if (!name(dynamicQueueName).isEmpty()) {
      od.dynamicQName = name(dynamicQueueName);
    }
    open(qMgr, od, openOptions);
  }

  public int getCurrentDepth() throws MQException {
    return getInt(CMQC.MQIA_CURRENT_Q_DEPTH);
  }

  public int getDefinitionType() throws MQException {
    return getInt(CMQC.MQIA_DEFINITION_TYPE);
  }

  public int getQueueType() throws MQException {
    return getInt(CMQC.MQIA_Q_TYPE);
  }

  public int getMaximumDepth() throws MQException {
    return getInt(CMQC.MQIA_MAX_Q_DEPTH);
  }

  public int getMaximumMessageLength() throws MQException {
    return getInt(CMQC.MQIA_MAX_MSG_LENGTH);
  }

  public int getOpenInputCount() throws MQException {
    return getInt(CMQC.MQIA_OPEN_INPUT_COUNT);
  }

  public int getOpenOutputCount() throws MQException {
    return getInt(CMQC.MQIA_OPEN_OUTPUT_COUNT);
  }

  public int getShareability() throws MQException {
    return getInt(CMQC.MQIA_SHAREABILITY);
  }

  public int getInhibitGet() throws MQException {
    return getInt(CMQC.MQIA_INHIBIT_GET);
  }

  public void setInhibitGet(int value) throws MQException {
    setInt(CMQC.MQIA_INHIBIT_GET, value);
  }

  public int getInhibitPut() throws MQException {
    return getInt(CMQC.MQIA_INHIBIT_PUT);
  }

  public void setInhibitPut(int value) throws MQException {
    setInt(CMQC.MQIA_INHIBIT_PUT, value);
  }

  public int getTriggerControl() throws MQException {
    return getInt(CMQC.MQIA_TRIGGER_CONTROL);
  }

  public void setTriggerControl(int value) throws MQException {
    setInt(CMQC.MQIA_TRIGGER_CONTROL, value);
  }

  public int getTriggerDepth() throws MQException {
    return getInt(CMQC.MQIA_TRIGGER_DEPTH);
  }

  public void setTriggerDepth(int value) throws MQException {
    setInt(CMQC.MQIA_TRIGGER_DEPTH, value);
  }

  public int getTriggerMessagePriority() throws MQException {
    return getInt(CMQC.MQIA_TRIGGER_MSG_PRIORITY);
  }

  public void setTriggerMessagePriority(int value) throws MQException {
    setInt(CMQC.MQIA_TRIGGER_MSG_PRIORITY, value);
  }

  public int getTriggerType() throws MQException {
    return getInt(CMQC.MQIA_TRIGGER_TYPE);
  }

  public void setTriggerType(int value) throws MQException {
    setInt(CMQC.MQIA_TRIGGER_TYPE, value);
  }

  public String getTriggerData() throws MQException {
    return getAttributeString(CMQC.MQCA_TRIGGER_DATA, CMQC.MQ_TRIGGER_DATA_LENGTH);
  }

  public void setTriggerData(String value) throws MQException {
    setAttributeString(CMQC.MQCA_TRIGGER_DATA, value, CMQC.MQ_TRIGGER_DATA_LENGTH);
  }

  public void putMsg2(MQMsg2 message) throws MQException {
    put(message.message);
  }

  public void putMsg2(MQMsg2 message, MQPutMessageOptions options) throws MQException {
    put(message.message, options);
  }

  public void getMsg2(MQMsg2 message) throws MQException {
    get(message.message);
  }

  public void getMsg2(MQMsg2 message, MQGetMessageOptions options) throws MQException {
    get(message.message, options);
  }

  public void getMsg2(MQMsg2 message, MQGetMessageOptions options, int maxMsgSize)
      throws MQException {
    get(message.message, options, maxMsgSize);
  }
}
