/**
 * Carries calls to a queue manager over one socket, and their replies back.
 *
 * <ul>
 *   <li>A call is written and its reply is read on the caller's thread. Nothing reads between
 *       calls, so only a call finds that the connection has broken.
 *   <li>The socket never blocks, because the JDK closes a blocking one when its thread is
 *       interrupted. All waiting is done in selectors.
 *   <li>Frames are written whole, one at a time. After a write fails, no other is made.
 *   <li>A call that gives MQRC_CONNECTION_BROKEN keeps its inputs, so it can be made again.
 * </ul>
 */
package io.github.emcue.internal.link;
