package com.ibm.mq.headers;

import com.ibm.mq.MQMessage;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.internal.MQMDFields;
import io.github.emcue.internal.mqi.DescriptorText;
import java.io.DataInput;
import java.io.IOException;

/** A message descriptor of version 1, as a structure in data. */
public class MQMD1 extends MQMDFields {
  public static final int SIZE = CMQC.MQMD_LENGTH_1;

  public MQMD1() {}

  public MQMD1(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQMD1(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  /** Takes the fields of a message's own descriptor. */
  public void copyFrom(MQMessage message) {
    setReport(message.report);
    setMsgType(message.messageType);
    setExpiry(message.expiry);
    setFeedback(message.feedback);
    setEncoding(message.encoding);
    setCodedCharSetId(message.characterSet);
    setFormat(message.format);
    setPriority(message.priority);
    setPersistence(message.persistence);
    setMsgId(message.messageId);
    setCorrelId(message.correlationId);
    setBackoutCount(message.backoutCount);
    setReplyToQ(message.replyToQueueName);
    setReplyToQMgr(message.replyToQueueManagerName);
    setUserIdentifier(message.userId);
    setAccountingToken(message.accountingToken);
    setApplIdentityData(message.applicationIdData);
    setPutApplType(message.putApplicationType);
    setPutApplName(message.putApplicationName);
    setApplOriginData(message.applicationOriginData);
    setPutDate(DescriptorText.date(message.putDateTime));
    setPutTime(DescriptorText.time(message.putDateTime));
  }

  /** Sets the fields of a message's own descriptor. */
  public void copyTo(MQMessage message) {
    message.report = getReport();
    message.messageType = getMsgType();
    message.expiry = getExpiry();
    message.feedback = getFeedback();
    message.encoding = getEncoding();
    message.characterSet = getCodedCharSetId();
    message.format = getFormat();
    message.priority = getPriority();
    message.persistence = getPersistence();
    message.messageId = getMsgId();
    message.correlationId = getCorrelId();
    message.backoutCount = getBackoutCount();
    message.replyToQueueName = getReplyToQ();
    message.replyToQueueManagerName = getReplyToQMgr();
    message.userId = getUserIdentifier();
    message.accountingToken = getAccountingToken();
    message.applicationIdData = getApplIdentityData();
    message.putApplicationType = getPutApplType();
    message.putApplicationName = getPutApplName();
    message.applicationOriginData = getApplOriginData();
    message.putDateTime = DescriptorText.calendar(getPutDate(), getPutTime());
  }

  @Override
  public String type() {
    return "MQMD1";
  }
}
