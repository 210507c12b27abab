/**
 * Measures one JMS program on emcue and on Artemis, and how soon a test's queue manager is ready.
 * docs/internals/performance.md has the method and the figures.
 */
package io.github.emcue.bench;
