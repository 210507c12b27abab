package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.QueueReceiver;

/** A queue's consumer, which has properties too. */
public interface JmsQueueReceiver extends JmsMessageConsumer, QueueReceiver {}
