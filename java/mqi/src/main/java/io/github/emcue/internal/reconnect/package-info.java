/**
 * Makes a client's broken connection again, and hides the break from the program as far as it can.
 *
 * <ul>
 *   <li>A call that was cut takes effect at most once, if the queue manager remembers the
 *       connection. If it does not, a call that cannot safely be repeated gives
 *       MQRC_CALL_INTERRUPTED.
 *   <li>The program's handles are this package's own numbers, and never change.
 *   <li>A unit of work never spans two connections. Once one is lost, work under syncpoint fails
 *       until the program ends it.
 *   <li>An outage's thread only dials. The handles and the unit belong to the call in progress,
 *       which settles its own fate and then restores the handles, before any other call is sent.
 *   <li>Once the link has ended, every call gets the same result.
 * </ul>
 */
package io.github.emcue.internal.reconnect;
