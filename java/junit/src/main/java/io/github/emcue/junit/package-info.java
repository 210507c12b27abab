/**
 * Gives a test a throwaway queue manager. Begin with {@link io.github.emcue.junit.QueueManager}.
 *
 * <p>The queue manager is a child process, {@code emcue run}, and everything is asked of it through
 * emcue's own commands, so this package holds no rule of MQSC or of faults.
 */
package io.github.emcue.junit;
