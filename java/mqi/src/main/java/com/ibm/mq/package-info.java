/**
 * The MQI as objects, under the names of IBM's classes for Java.
 *
 * <p>These classes copy fields to and from the protocol's calls, and the queue manager checks the
 * options. A call that ends with a warning fills in its outputs first, and then throws.
 */
package com.ibm.mq;
