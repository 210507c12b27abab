package com.ibm.msg.client.jakarta.wmq.compat.base.internal;

import com.ibm.mq.constants.CMQC;

/** The MQI's constants. New programs use {@link CMQC}. */
public interface MQC extends CMQC {}
