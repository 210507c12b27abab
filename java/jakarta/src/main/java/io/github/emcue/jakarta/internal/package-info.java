/** What the JMS classes share, and programs must not use. It may change in any release. */
package io.github.emcue.jakarta.internal;
