/**
 * The classes of JMS messages, under IBM's names. Sessions make them, and programs cast to them.
 */
package com.ibm.jakarta.jms;
