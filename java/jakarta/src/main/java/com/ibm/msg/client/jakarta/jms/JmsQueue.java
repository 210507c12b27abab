package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.Queue;

/** A queue with properties. */
public interface JmsQueue extends JmsDestination, Queue {}
