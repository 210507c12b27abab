/** Carries calls to a queue manager, and their replies back. */
package io.github.emcue.internal.link;
