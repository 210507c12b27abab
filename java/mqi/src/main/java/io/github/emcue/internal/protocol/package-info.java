/**
 * The frames of emcue's wire protocol, which docs/internals/protocol.md specifies. It does no I/O.
 *
 * <p>The calls, the structures and {@link io.github.emcue.internal.protocol.Protocol} are generated
 * from the queue manager's own codec by {@code go generate ./internal/protocol}.
 */
package io.github.emcue.internal.protocol;
