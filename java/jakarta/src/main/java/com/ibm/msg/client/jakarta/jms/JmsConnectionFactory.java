package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.ConnectionFactory;

/** A connection factory with properties. */
public interface JmsConnectionFactory extends JmsPropertyContext, ConnectionFactory {}
