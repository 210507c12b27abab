package com.ibm.mq;

import com.ibm.mq.constants.CMQC;

/** The fields of a descriptor that may differ between the queues of a distribution list. */
public abstract class MQMessageTracker {
  public byte[] messageId = new byte[CMQC.MQ_MSG_ID_LENGTH];
  public byte[] correlationId = new byte[CMQC.MQ_CORREL_ID_LENGTH];
  public byte[] groupId = new byte[CMQC.MQ_GROUP_ID_LENGTH];
  public int feedback = CMQC.MQFB_NONE;
  public byte[] accountingToken = new byte[CMQC.MQ_ACCOUNTING_TOKEN_LENGTH];

  public MQMessageTracker() {}
}
