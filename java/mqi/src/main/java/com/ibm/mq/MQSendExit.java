package com.ibm.mq;

/** A send exit. It is here so that programs compile: a connection that names one is refused. */
public interface MQSendExit {
  byte[] sendExit(MQChannelExit exit, MQChannelDefinition channel, byte[] agentBuffer);
}
