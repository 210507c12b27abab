package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.protocol.GMO;

/** The options of a get, and its outputs: an MQGMO. */
public class MQGetMessageOptions {
  public int options = CMQC.MQGMO_NO_WAIT;

  /** In milliseconds, or MQWI_UNLIMITED. */
  public int waitInterval;

  public int matchOptions = CMQC.MQMO_MATCH_MSG_ID | CMQC.MQMO_MATCH_CORREL_ID;
  public byte[] msgToken = new byte[CMQC.MQ_MSG_TOKEN_LENGTH];
  public String resolvedQueueName = "";
  public char groupStatus = CMQC.MQGS_NOT_IN_GROUP;
  public char segmentStatus = CMQC.MQSS_NOT_A_SEGMENT;
  public char segmentation = CMQC.MQSEG_INHIBITED;
  public int returnedLength = CMQC.MQRL_UNDEFINED;

  public MQGetMessageOptions() {}

  /** The flag has no effect, since the outputs cost nothing. */
  public MQGetMessageOptions(boolean noReadBack) {}

  final GMO toWire() {
    GMO gmo = new GMO();
    gmo.version = CMQC.MQGMO_VERSION_4;
    gmo.options = options;
    gmo.waitInterval = waitInterval;
    gmo.matchOptions = matchOptions;
    gmo.msgToken = DescriptorText.field(msgToken, gmo.msgToken);
    gmo.msgHandle = 1; // an MQMessage holds properties, as a message handle does
    return gmo;
  }

  final void fromWire(GMO gmo) {
    msgToken = gmo.msgToken;
    resolvedQueueName = DescriptorText.padded(gmo.resolvedQName);
    groupStatus = (char) gmo.groupStatus;
    segmentStatus = (char) gmo.segmentStatus;
    segmentation = (char) gmo.segmentation;
    returnedLength = gmo.returnedLength;
  }
}
