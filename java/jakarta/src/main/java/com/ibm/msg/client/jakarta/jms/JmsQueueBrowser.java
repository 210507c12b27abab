package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.QueueBrowser;

/** A browser, which has properties too. */
public interface JmsQueueBrowser extends JmsPropertyContext, QueueBrowser {}
