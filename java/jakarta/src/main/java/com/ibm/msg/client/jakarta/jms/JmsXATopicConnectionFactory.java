package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.XATopicConnectionFactory;

/** An XA topic connection factory with properties. */
public interface JmsXATopicConnectionFactory
    extends JmsXAConnectionFactory, JmsTopicConnectionFactory, XATopicConnectionFactory {}
