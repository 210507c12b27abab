/**
 * PCF messages, and agents that send them to the command server, under IBM's names.
 *
 * <p>These classes exist in two packages, which differ in the exception that they throw. The older
 * is generated from the newer, so run {@code go generate ./internal/mq} after a change.
 */
package com.ibm.mq.headers.pcf;
