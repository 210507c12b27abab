/** Reads and writes the URIs of queues and topics, and adopts other providers' destinations. */
package io.github.emcue.jakarta.internal.destination;
