/** The MQI's constants, and look-ups between their names and their values. */
package com.ibm.mq.constants;
