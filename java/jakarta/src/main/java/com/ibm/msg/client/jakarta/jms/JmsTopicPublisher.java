package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.TopicPublisher;

/** A producer for topics, which has properties too. */
public interface JmsTopicPublisher extends JmsMessageProducer, TopicPublisher {}
