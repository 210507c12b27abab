/** Tests every way to reach a queue manager, and the link beneath both of the client's APIs. */
package io.github.emcue.tests.connect;
