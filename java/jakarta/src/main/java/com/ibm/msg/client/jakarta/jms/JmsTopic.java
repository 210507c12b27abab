package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.Topic;

/** A topic with properties. */
public interface JmsTopic extends JmsDestination, Topic {}
