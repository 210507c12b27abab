package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.JMSRuntimeException;

/** A checked exception that has an unchecked twin, for the simplified API. */
public interface JmsConvertableException {
  JMSRuntimeException getUnchecked();
}
