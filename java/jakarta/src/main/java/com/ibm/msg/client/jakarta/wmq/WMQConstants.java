package com.ibm.msg.client.jakarta.wmq;

import com.ibm.msg.client.jakarta.wmq.common.CommonConstants;

/** Every property name and value, under the name by which programs import them. */
public interface WMQConstants extends CommonConstants {}
