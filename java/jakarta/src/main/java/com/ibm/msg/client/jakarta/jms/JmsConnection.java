package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.Connection;

/** A connection, which has properties too. */
public interface JmsConnection extends JmsPropertyContext, Connection {}
