/**
 * Makes every exception that the JMS client throws.
 *
 * <p>An exception's message starts with its code and a colon, and says the cause. If a call to the
 * queue manager failed, {@link Action} makes it and links an MQException with the reason. Otherwise
 * {@link Problem} does.
 */
package io.github.emcue.jakarta.internal.error;
