package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.ConnectionMetaData;

/** A provider's description, which has properties too. */
public interface JmsConnectionMetaData extends JmsPropertyContext, ConnectionMetaData {}
