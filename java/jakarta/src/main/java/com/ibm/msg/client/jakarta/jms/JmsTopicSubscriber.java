package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.TopicSubscriber;

/** A topic's consumer, which has properties too. */
public interface JmsTopicSubscriber extends JmsMessageConsumer, TopicSubscriber {}
