/** The constants that WMQConstants inherits. */
package com.ibm.msg.client.jakarta.wmq.common;
