/** The JMS objects, under the names of IBM's classes: factories, destinations and all they make. */
package com.ibm.mq.jakarta.jms;
