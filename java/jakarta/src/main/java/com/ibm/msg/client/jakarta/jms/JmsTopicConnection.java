package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.TopicConnection;

/** A connection for topics, which has properties too. */
public interface JmsTopicConnection extends JmsConnection, TopicConnection {}
