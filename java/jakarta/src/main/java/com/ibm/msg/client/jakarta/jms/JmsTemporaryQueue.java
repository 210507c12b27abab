package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.TemporaryQueue;

/** A temporary queue, which has properties too. */
public interface JmsTemporaryQueue extends JmsQueue, TemporaryQueue {}
