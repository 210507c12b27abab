package com.ibm.mq.headers.pcf;

import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.MQDataException;
import java.io.IOException;

/** An agent whose requests and responses are PCFMessages. */
public class PCFMessageAgent extends PCFAgent {
  private boolean check = true;

  public PCFMessageAgent() {}

  public PCFMessageAgent(MQQueueManager qmanager) throws MQDataException {
    super(qmanager);
  }

  public PCFMessageAgent(String qmanager) throws MQDataException {
    super(qmanager);
  }

  public PCFMessageAgent(String host, int port, String channel) throws MQDataException {
    super(host, port, channel);
  }

  public void setCheckResponses(boolean check) {
    this.check = check;
  }

  public PCFMessage[] send(PCFMessage request) throws PCFException, MQDataException, IOException {
    return send(request, check);
  }

  /** Returns all the responses. With check, the first that has a reason is thrown instead. */
  public PCFMessage[] send(PCFMessage request, boolean check)
      throws PCFException, MQDataException, IOException {
    MQMessage[] messages = exchange(request);
    PCFMessage[] responses = new PCFMessage[messages.length];
    for (int i = 0; i < messages.length; i++) {
      responses[i] = new PCFMessage(messages[i]);
    }
    for (PCFMessage response : responses) {
      if (check && response.getReason() != CMQC.MQRC_NONE) {
        throw new PCFException(response.getCompCode(), response.getReason(), responses);
      }
    }
    return responses;
  }
}
