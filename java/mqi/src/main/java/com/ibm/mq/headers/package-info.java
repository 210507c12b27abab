/**
 * The headers that may stand before a message's data, under IBM's names.
 *
 * <p>A header reads and writes itself in any encoding and character set. Damaged data gives an
 * MQDataException, and an IOException comes only from the stream. The classes that have only fixed
 * fields are generated from the MQI's tables.
 */
package com.ibm.mq.headers;
