package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_NEXT;
import static com.ibm.mq.constants.CMQC.MQOO_BROWSE;
import static com.ibm.mq.constants.CMQC.MQRC_NO_MSG_AVAILABLE;

import com.ibm.mq.jakarta.jms.MQDestination;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.mapping.Mapping;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayDeque;
import java.util.Deque;

/** Browses one queue, with a handle and so a cursor for each enumeration. */
public final class Browser {
  /** The most cursors that stay open, since a program cannot close an enumeration. */
  private static final int MAX_CURSORS = 32;

  private final SessionCore session;
  private final MQDestination queue;
  private final String selector;
  private final Deque<Cursor> cursors = new ArrayDeque<>();

  /** The cursor that showed that the queue can be browsed, until an enumeration takes it. */
  private Cursor spare;

  private volatile boolean closed;

  Browser(SessionCore session, MQDestination queue, String selector) throws JMSException {
    this.session = session;
    this.queue = queue;
    this.selector = selector;
    spare = cursor();
  }

  public void checkOpen() throws JMSException {
    session.checkOpen();
    if (closed) {
      throw Problem.CONSUMER_CLOSED.exception("The browser is closed.");
    }
  }

  /** Returns a cursor that is before the first message. */
  public Cursor cursor() throws JMSException {
    session.link.lock();
    try {
      Cursor cursor = spare;
      spare = null;
      if (cursor == null) {
        if (cursors.size() == MAX_CURSORS) {
          cursors.element().close();
        }
        cursor = new Cursor(Source.open(session.link, queue, selector, MQOO_BROWSE));
        cursors.add(cursor);
      }
      return cursor;
    } finally {
      session.link.unlock();
    }
  }

  public void close() throws JMSException {
    session.link.lock();
    try {
      closed = true;
      while (!cursors.isEmpty()) {
        cursors.element().close();
      }
    } finally {
      session.link.unlock();
    }
  }

  /** A place in the queue. */
  public final class Cursor {
    private final Source source;
    private boolean atEnd;

    private Cursor(Source source) {
      this.source = source;
    }

    /** Returns the next message, or null from the end of the queue on. */
    public Message next() throws JMSException {
      Mapping mapping = session.family.mapping();
      GetCall get = source.get(mapping, MQGMO_BROWSE_NEXT);
      if (!browse(get)) {
        return null;
      }
      try {
        return mapping.received(get, queue, null);
      } catch (JMSException unreadable) {
        return mapping.undecoded(get, queue, null);
      }
    }

    private boolean browse(GetCall get) throws JMSException {
      session.link.lock();
      try {
        if (atEnd) {
          return false;
        }
        checkOpen();
        if (!cursors.contains(this)) {
          throw Problem.ILLEGAL_STATE.exception(
              "The enumeration has ended, since its browser has " + MAX_CURSORS + " newer ones.");
        }
        Result result = session.link.call(get);
        atEnd = result.reason() == MQRC_NO_MSG_AVAILABLE;
        if (atEnd) {
          close();
        } else if (result.failed()) {
          throw source.failure(result);
        }
        return !atEnd;
      } finally {
        session.link.unlock();
      }
    }

    private void close() throws JMSException {
      cursors.remove(this);
      source.close();
    }
  }
}
