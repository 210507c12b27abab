/**
 * Finds a queue manager from a program's settings and its environment, and makes a link to it. The
 * only way in is {@link io.github.emcue.internal.connect.Connector}.
 */
package io.github.emcue.internal.connect;
