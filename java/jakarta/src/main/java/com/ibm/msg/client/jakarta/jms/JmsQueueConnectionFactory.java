package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.QueueConnectionFactory;

/** A queue connection factory with properties. */
public interface JmsQueueConnectionFactory extends JmsConnectionFactory, QueueConnectionFactory {}
