/** Tests that Java and C programs share queues and topics, with a real C program at one end. */
package io.github.emcue.tests.mapping;
