package com.ibm.mq.jakarta.jms;

import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.jakarta.internal.session.Browser;
import jakarta.jms.Message;
import java.util.Enumeration;
import java.util.NoSuchElementException;

/** A browser's messages, each fetched when it is asked for. A failure is a JMSRuntimeException. */
@SuppressWarnings("JdkObsolete") // JMS browses with an Enumeration.
public class MQQueueEnumeration implements Enumeration<Object> {
  private final Browser.Cursor cursor;
  private Message next;

  MQQueueEnumeration(Browser.Cursor cursor) {
    this.cursor = cursor;
  }

  @Override
  public boolean hasMoreElements() {
    if (next == null) {
      next = Errors.get(cursor::next);
    }
    return next != null;
  }

  @Override
  public Object nextElement() {
    if (!hasMoreElements()) {
      throw new NoSuchElementException("The browser has reached the end of the queue.");
    }
    Message message = next;
    next = null;
    return message;
  }
}
