/**
 * What connection factories share: their getters and setters, and the step from their properties to
 * a connection's settings.
 *
 * <p>Each accessor declares JMSException exactly where IBM's does, since a program that catches
 * what cannot be thrown does not compile. A setter that does not declare it throws
 * IllegalArgumentException for a value that is not valid.
 */
package io.github.emcue.jakarta.internal.factory;
