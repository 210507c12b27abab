package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.QueueSession;

/** A session for queues, which has properties too. */
public interface JmsQueueSession extends JmsSession, QueueSession {}
