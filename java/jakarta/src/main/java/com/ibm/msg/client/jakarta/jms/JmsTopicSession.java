package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.TopicSession;

/** A session for topics, which has properties too. */
public interface JmsTopicSession extends JmsSession, TopicSession {}
