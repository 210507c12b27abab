package com.ibm.mq;

/** One queue of a distribution list, with the outcome of the last open or put. */
public class MQDistributionListItem extends MQMessageTracker {
  public String queueName = "";
  public String queueManagerName = "";
  public int completionCode;
  public int reasonCode;

  MQDistributionListItem previous;
  MQDistributionListItem next;

  public MQDistributionListItem() {}

  public MQDistributionListItem getPreviousDistributedItem() {
    return previous;
  }

  public MQDistributionListItem getNextDistributedItem() {
    return next;
  }
}
