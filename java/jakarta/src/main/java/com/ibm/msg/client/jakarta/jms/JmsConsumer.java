package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.JMSConsumer;

/** A consumer of the simplified API, which has properties too. */
public interface JmsConsumer extends JmsPropertyContext, JMSConsumer {}
