package com.ibm.msg.client.jakarta.jms;

/** What the provider can do, as booleans under the CAPABILITY names of {@link JmsConstants}. */
public interface JmsCapabilityContext extends JmsReadablePropertyContext {}
