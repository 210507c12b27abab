package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.QueueConnection;

/** A connection for queues, which has properties too. */
public interface JmsQueueConnection extends JmsConnection, QueueConnection {}
