package com.ibm.msg.client.jakarta.jms;

import jakarta.jms.Session;

/** A session, which has properties too. */
public interface JmsSession extends JmsPropertyContext, Session {}
