package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.JMSContext;

/** A context of the simplified API, which has properties too. */
public interface JmsContext extends JmsPropertyContext, JMSContext {}
