/** Writes factories and destinations as JNDI references, and reads them back. */
package io.github.emcue.jakarta.internal.jndi;
