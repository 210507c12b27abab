package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.Destination;

/** A destination with properties. */
public interface JmsDestination extends JmsPropertyContext, Destination {
  int DESTINATION_TYPE_QUEUE = 1;
  int DESTINATION_TYPE_TOPIC = 2;
}
