/** Tests what a program sees when its connection is cut, or its queue manager is killed. */
package io.github.emcue.tests.failure;
