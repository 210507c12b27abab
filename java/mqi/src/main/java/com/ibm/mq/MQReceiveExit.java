package com.ibm.mq;

/** A receive exit. It is here so that programs compile: a connection that names one is refused. */
public interface MQReceiveExit {
  byte[] receiveExit(MQChannelExit exit, MQChannelDefinition channel, byte[] agentBuffer);
}
