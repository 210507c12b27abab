/**
 * Turns the MQI's descriptions of data, a CCSID and an encoding, into Java's character sets and
 * byte orders.
 */
package io.github.emcue.internal.format;
