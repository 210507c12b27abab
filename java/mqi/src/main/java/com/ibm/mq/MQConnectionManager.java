package com.ibm.mq;

/** A source of connections for {@link MQQueueManager}. */
public sealed interface MQConnectionManager permits MQSimpleConnectionManager {}
