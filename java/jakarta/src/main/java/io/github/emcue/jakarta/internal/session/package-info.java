/**
 * Runs JMS connections and sessions on links to the queue manager. The public classes check their
 * arguments and leave the rest to this package.
 *
 * <p>A JMS connection is a {@link io.github.emcue.jakarta.internal.session.Family} of links. One is
 * its own, and holds the client id and the temporary queues. Each session has another, and so one
 * unit of work. Nothing is read ahead: a message leaves its queue only when a program asks for it.
 *
 * <h2>Invariants</h2>
 *
 * <ul>
 *   <li>Only UnitOfWork chooses syncpoint options, commits and backs out.
 *   <li>A message that was got is given to the program, put elsewhere, or backed out. It is dropped
 *       only if its report options ask for that.
 *   <li>The client commits or backs out on its own only if the program has nothing in the unit, or
 *       the queue manager has backed the unit out already.
 *   <li>A thread holds a pass from its session's Gate while it gets a message, and while a listener
 *       has that message. Stopping and closing refuse new passes, and wait for the others.
 *   <li>Whoever changes what a waiting thread depends on calls Gate.wake afterwards.
 * </ul>
 *
 * <h2>Lock order</h2>
 *
 * <p>Family's setup lock comes first, then a SharedLink's lock, and then any of the others, under
 * which no call is made. No lock is held while a listener runs. A thread that waits for a message
 * gives up the SharedLink's lock as soon as another asks for it. A thread waits for a listener only
 * through Waits, which breaks a circle of such waits.
 */
package io.github.emcue.jakarta.internal.session;
