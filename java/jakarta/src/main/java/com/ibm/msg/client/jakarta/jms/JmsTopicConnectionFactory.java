package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.TopicConnectionFactory;

/** A topic connection factory with properties. */
public interface JmsTopicConnectionFactory extends JmsConnectionFactory, TopicConnectionFactory {}
