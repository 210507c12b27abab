package com.ibm.msg.client.jakarta.wmq.compat.base.internal;

/** The MQI's constants. New programs use CMQC. */
public interface MQC extends com.ibm.mq.MQC {}
