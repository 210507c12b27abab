package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.XAQueueConnectionFactory;

/** An XA queue connection factory with properties. */
public interface JmsXAQueueConnectionFactory
    extends JmsXAConnectionFactory, JmsQueueConnectionFactory, XAQueueConnectionFactory {}
