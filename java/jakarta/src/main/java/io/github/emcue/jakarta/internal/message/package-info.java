/**
 * Holds what a JMS message is, apart from how it travels: header fields, properties, bodies, and
 * the specification's rules for reading and writing them.
 */
package io.github.emcue.jakarta.internal.message;
