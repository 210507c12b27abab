package com.ibm.mq;

/** A security exit. It is here so that programs compile: a connection that names one is refused. */
public interface MQSecurityExit {
  byte[] securityExit(MQChannelExit exit, MQChannelDefinition channel, byte[] agentBuffer);
}
