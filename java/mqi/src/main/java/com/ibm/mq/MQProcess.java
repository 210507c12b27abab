package com.ibm.mq;

import com.ibm.mq.constants.CMQC;

/** An open process definition. */
public class MQProcess extends MQManagedObject {
  public MQProcess(
      MQQueueManager qMgr,
      String processName,
      int openOptions,
      String queueManagerName,
      String alternateUserId)
      throws MQException {
    open(
        qMgr,
        descriptor(CMQC.MQOT_PROCESS, processName, queueManagerName, alternateUserId),
        openOptions);
  }

  public int getApplicationType() throws MQException {
    return getInt(CMQC.MQIA_APPL_TYPE);
  }

  public String getApplicationId() throws MQException {
    return getAttributeString(CMQC.MQCA_APPL_ID, CMQC.MQ_PROCESS_APPL_ID_LENGTH);
  }

  public String getEnvironmentData() throws MQException {
    return getAttributeString(CMQC.MQCA_ENV_DATA, CMQC.MQ_PROCESS_ENV_DATA_LENGTH);
  }

  public String getUserData() throws MQException {
    return getAttributeString(CMQC.MQCA_USER_DATA, CMQC.MQ_PROCESS_USER_DATA_LENGTH);
  }
}
