package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.protocol.PMO;

/** The options of a put, and its outputs: an MQPMO. */
public class MQPutMessageOptions {
  public int options = CMQC.MQPMO_NONE;

  /** The queue whose saved context the put passes on. */
  public MQQueue contextReference;

  public int contextReferenceHandle;

  /** The MQPMRF flags of the fields that each item of a distribution list has for itself. */
  public int recordFields = CMQC.MQPMRF_NONE;

  public String resolvedQueueName = "";
  public String resolvedQueueManagerName = "";
  public int knownDestCount;
  public int unknownDestCount;
  public int invalidDestCount;

  public MQPutMessageOptions() {}

  /** The flag has no effect, since the outputs cost nothing. */
  public MQPutMessageOptions(boolean noReadBack) {}

  final void fromWire(PMO pmo) {
    resolvedQueueName = DescriptorText.padded(pmo.resolvedQName);
    resolvedQueueManagerName = DescriptorText.padded(pmo.resolvedQMgrName);
    knownDestCount = pmo.knownDestCount;
    unknownDestCount = pmo.unknownDestCount;
    invalidDestCount = pmo.invalidDestCount;
  }
}
