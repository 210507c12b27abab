package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsQueueBrowser;
import io.github.emcue.jakarta.internal.session.Browser;
import io.github.emcue.jakarta.internal.session.SessionCore;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.util.Enumeration;

/** Looks at a queue's messages, and removes none. */
public class MQQueueBrowser extends MQRoot implements JmsQueueBrowser {
  private static final long serialVersionUID = 1L;

  private final transient Queue queue;
  private final transient Browser browser;
  private final String selector;

  MQQueueBrowser(SessionCore session, Queue queue, String selector) throws JMSException {
    this.queue = queue;
    this.browser = session.browser(Targets.of(queue), selector);
    this.selector = selector == null || selector.isEmpty() ? null : selector;
  }

  @Override
  public Queue getQueue() throws JMSException {
    browser.checkOpen();
    return queue;
  }

  @Override
  public String getMessageSelector() throws JMSException {
    browser.checkOpen();
    return selector;
  }

  @SuppressWarnings("rawtypes") // as in the interface, so that programs may assign any type
  @Override
  public Enumeration getEnumeration() throws JMSException {
    browser.checkOpen();
    return new MQQueueEnumeration(browser.cursor());
  }

  @Override
  public void close() throws JMSException {
    browser.close();
  }
}
