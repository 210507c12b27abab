package com.ibm.mq;

/** What an exit would be told of its channel. emcue runs no exits. */
public class MQChannelDefinition {
  public String channelName = "";
  public String queueManagerName = "";
  public String connectionName = "";
  public int maxMessageLength;
  public String securityUserData = "";
  public String sendUserData = "";
  public String receiveUserData = "";
  public String remoteUserId = "";
  public String remotePassword = "";
  public String sslPeerName = "";
  public String localAddress = "";

  public MQChannelDefinition() {}
}
