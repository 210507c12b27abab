package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.MessageProducer;

/** A producer, which has properties too. */
public interface JmsMessageProducer extends JmsPropertyContext, MessageProducer {}
