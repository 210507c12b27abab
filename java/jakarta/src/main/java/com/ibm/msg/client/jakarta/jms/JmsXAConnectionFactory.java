package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.XAConnectionFactory;

/** An XA connection factory with properties. */
public interface JmsXAConnectionFactory extends JmsConnectionFactory, XAConnectionFactory {}
