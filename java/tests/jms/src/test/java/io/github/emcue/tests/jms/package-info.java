/** Tests of what the JMS specification asks of any provider. */
package io.github.emcue.tests.jms;
