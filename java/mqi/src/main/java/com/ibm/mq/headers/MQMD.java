package com.ibm.mq.headers;

import com.ibm.mq.MQMessage;
import com.ibm.mq.constants.CMQC;
import java.io.DataInput;
import java.io.IOException;

/** A message descriptor of either version, as a structure in data. It starts as version 2. */
public class MQMD extends MQMD1 {
  public static final int SIZE = CMQC.MQMD_LENGTH_2;

  public MQMD() {
    setVersion(CMQC.MQMD_VERSION_2);
  }

  public MQMD(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQMD(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  @Override
  public void copyFrom(MQMessage message) {
    super.copyFrom(message);
    setGroupId(message.groupId);
    setMsgSeqNumber(message.messageSequenceNumber);
    setOffset(message.offset);
    setMsgFlags(message.messageFlags);
    setOriginalLength(message.originalLength);
  }

  @Override
  public void copyTo(MQMessage message) {
    super.copyTo(message);
    message.groupId = getGroupId();
    message.messageSequenceNumber = getMsgSeqNumber();
    message.offset = getOffset();
    message.messageFlags = getMsgFlags();
    message.originalLength = getOriginalLength();
  }

  @Override
  public String type() {
    return "MQMD";
  }
}
