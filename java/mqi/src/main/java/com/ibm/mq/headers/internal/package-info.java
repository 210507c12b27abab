/** What the header classes and the PCF classes share: their bases, and the reading of bytes. */
package com.ibm.mq.headers.internal;
