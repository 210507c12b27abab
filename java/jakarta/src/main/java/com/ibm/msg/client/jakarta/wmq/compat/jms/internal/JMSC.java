package com.ibm.msg.client.jakarta.wmq.compat.jms.internal;

/** The old JMS constants. New programs use WMQConstants. */
public interface JMSC extends com.ibm.mq.jakarta.jms.JMSC {}
