package com.ibm.mq;

/** A message whose data is one array, for {@link MQQueue#getMsg2} and {@link MQQueue#putMsg2}. */
public class MQMsg2 {
  final MQMessage message = new MQMessage();

  public MQMsg2() {}

  public byte[] getMessageData() {
    return message.dataBytes();
  }

  public int getMessageDataLength() {
    return getMessageData().length;
  }

  public void setMessageData(byte[] data) {
    message.replaceData(data.clone());
  }

  public void clearMessageData() {
    setMessageData(new byte[0]);
  }

  public int getReport() {
    return message.report;
  }

  public void setReport(int value) {
    message.report = value;
  }

  public int getMessageType() {
    return message.messageType;
  }

  public void setMessageType(int value) {
    message.messageType = value;
  }

  public int getExpiry() {
    return message.expiry;
  }

  public void setExpiry(int value) {
    message.expiry = value;
  }

  public int getFeedback() {
    return message.feedback;
  }

  public void setFeedback(int value) {
    message.feedback = value;
  }

  public int getEncoding() {
    return message.encoding;
  }

  public void setEncoding(int value) {
    message.encoding = value;
  }

  public int getCharacterSet() {
    return message.characterSet;
  }

  public void setCharacterSet(int value) {
    message.characterSet = value;
  }

  public int getPriority() {
    return message.priority;
  }

  public void setPriority(int value) {
    message.priority = value;
  }

  public int getPersistence() {
    return message.persistence;
  }

  public void setPersistence(int value) {
    message.persistence = value;
  }

  public int getPutApplicationType() {
    return message.putApplicationType;
  }

  public void setPutApplicationType(int value) {
    message.putApplicationType = value;
  }

  public int getMessageSequenceNumber() {
    return message.messageSequenceNumber;
  }

  public void setMessageSequenceNumber(int value) {
    message.messageSequenceNumber = value;
  }

  public int getOffset() {
    return message.offset;
  }

  public void setOffset(int value) {
    message.offset = value;
  }

  public int getMessageFlags() {
    return message.messageFlags;
  }

  public void setMessageFlags(int value) {
    message.messageFlags = value;
  }

  public int getOriginalLength() {
    return message.originalLength;
  }

  public void setOriginalLength(int value) {
    message.originalLength = value;
  }

  public String getFormat() {
    return message.format;
  }

  public void setFormat(String value) {
    message.format = value;
  }

  public String getReplyToQueueName() {
    return message.replyToQueueName;
  }

  public void setReplyToQueueName(String value) {
    message.replyToQueueName = value;
  }

  public String getReplyToQueueManagerName() {
    return message.replyToQueueManagerName;
  }

  public void setReplyToQueueManagerName(String value) {
    message.replyToQueueManagerName = value;
  }

  public String getUserId() {
    return message.userId;
  }

  public void setUserId(String value) {
    message.userId = value;
  }

  public String getPutApplicationName() {
    return message.putApplicationName;
  }

  public void setPutApplicationName(String value) {
    message.putApplicationName = value;
  }

  public byte[] getMessageId() {
    return message.messageId;
  }

  public void setMessageId(byte[] value) {
    message.messageId = value;
  }

  public byte[] getCorrelationId() {
    return message.correlationId;
  }

  public void setCorrelationId(byte[] value) {
    message.correlationId = value;
  }

  public byte[] getGroupId() {
    return message.groupId;
  }

  public void setGroupId(byte[] value) {
    message.groupId = value;
  }

  public byte[] getAccountingToken() {
    return message.accountingToken;
  }

  public void setAccountingToken(byte[] value) {
    message.accountingToken = value;
  }

  public int getBackoutCount() {
    return message.backoutCount;
  }
}
