package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.TemporaryTopic;

/** A temporary topic, which has properties too. */
public interface JmsTemporaryTopic extends JmsTopic, TemporaryTopic {}
