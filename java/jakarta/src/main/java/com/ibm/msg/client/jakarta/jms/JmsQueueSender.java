package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.QueueSender;

/** A producer for queues, which has properties too. */
public interface JmsQueueSender extends JmsMessageProducer, QueueSender {}
