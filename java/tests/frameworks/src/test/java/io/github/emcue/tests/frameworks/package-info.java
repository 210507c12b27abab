/** Tests that the frameworks through which most programs use JMS work on emcue's client. */
package io.github.emcue.tests.frameworks;
