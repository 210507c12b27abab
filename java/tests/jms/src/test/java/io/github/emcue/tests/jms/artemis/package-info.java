/** Runs the tests on Artemis, as a check on the tests themselves. */
package io.github.emcue.tests.jms.artemis;
