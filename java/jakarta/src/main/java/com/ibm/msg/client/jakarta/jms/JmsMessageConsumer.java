package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.MessageConsumer;

/** A consumer, which has properties too. */
public interface JmsMessageConsumer extends JmsPropertyContext, MessageConsumer {}
