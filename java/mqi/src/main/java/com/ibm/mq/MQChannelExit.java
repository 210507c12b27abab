package com.ibm.mq;

import com.ibm.mq.constants.CMQXC;

/** What an exit would be told of a call to it. emcue runs no exits. */
public class MQChannelExit implements CMQXC {
  public int exitID;
  public int exitReason;
  public int exitResponse;
  public int maxSegmentLength;
  public byte[] exitUserArea = new byte[16];
  public int capabilityFlags;
  public int fapLevel;

  public MQChannelExit() {}
}
