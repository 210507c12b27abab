package com.ibm.mq;

import io.github.emcue.internal.protocol.StatCall;

/** The counts of a connection's asynchronous puts, and the first that failed or gave a warning. */
public class MQAsyncStatus {
  public int putSuccessCount;
  public int putWarningCount;
  public int putFailureCount;
  public int completionCode;
  public int reasonCode;
  public int objectType;
  public String objectName;
  public String objectQueueManagerName;
  public String resolvedObjectName;
  public String resolvedQueueManagerName;

  MQAsyncStatus(StatCall call) {
    putSuccessCount = call.putSuccessCount;
    putWarningCount = call.putWarningCount;
    putFailureCount = call.putFailureCount;
    completionCode = call.compCode;
    reasonCode = call.reason;
    objectType = call.objectType;
    objectName = call.objectName;
    objectQueueManagerName = call.objectQMgrName;
    resolvedObjectName = call.resolvedObjectName;
    resolvedQueueManagerName = call.resolvedQMgrName;
  }
}
