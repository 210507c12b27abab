/** The MQI's constants, under an internal name of IBM's that public programs import. */
package com.ibm.msg.client.jakarta.wmq.compat.base.internal;
