package io.github.emcue.tests.jms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.QueueBrowser;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Browsers, and selectors on queues. */
class SelectionTest extends JmsFixture {
  private void sendNumbers(int count) throws JMSException {
    MessageProducer producer = session.createProducer(queue);
    for (int n = 0; n < count; n++) {
      Message message = session.createTextMessage("m" + n);
      message.setIntProperty("n", n);
      message.setStringProperty("parity", n % 2 == 0 ? "even" : "odd");
      message.setJMSCorrelationID("c" + n);
      message.setJMSType("t" + n);
      producer.send(message);
    }
  }

  private static List<String> texts(Enumeration<?> messages) {
    return Collections.list(messages).stream().map(message -> text((Message) message)).toList();
  }

  @Test
  @SuppressWarnings("JdkObsolete") // JMS browses with an Enumeration.
  void aBrowserSeesAllAndRemovesNone() throws JMSException {
    sendNumbers(3);
    QueueBrowser browser = session.createBrowser(queue);
    assertEquals(List.of("m0", "m1", "m2"), texts(browser.getEnumeration()));
    Enumeration<?> again = browser.getEnumeration();
    assertTrue(again.hasMoreElements());
    assertEquals(List.of("m0", "m1", "m2"), texts(again));
    assertThrows(NoSuchElementException.class, again::nextElement);
    assertHolds(queue, "m0", "m1", "m2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      value = {
        "parity = 'odd'; m1 m3",
        "n BETWEEN 1 AND 2; m1 m2",
        "n * 2 > 4 OR parity LIKE 'ev%'; m0 m2 m3",
        "parity IN ('even') AND absent IS NULL; m0 m2",
        "JMSCorrelationID = 'c2'; m2",
        "JMSType = 't1'; m1",
        "JMSPriority = 4 AND JMSDeliveryMode = 'PERSISTENT' AND n < 1; m0"
      })
  void aSelectorChooses(String selector, String expected) throws JMSException {
    sendNumbers(4);
    QueueBrowser browser = session.createBrowser(queue, selector);
    List<String> chosen = texts(browser.getEnumeration());
    assertEquals(expected, String.join(" ", chosen));
    assertReceives(session.createConsumer(queue, selector), chosen.toArray(String[]::new));
  }

  @Test
  void selectsByMessageID() throws JMSException {
    send(queue, "other");
    Message wanted = session.createTextMessage("wanted");
    session.createProducer(queue).send(wanted);
    String selector = "JMSMessageID = '" + wanted.getJMSMessageID() + "'";
    assertReceives(session.createConsumer(queue, selector), "wanted");
    assertHolds(queue, "other");
  }

  @Test
  void acceptsASelectorThatIsAlwaysFalse() throws JMSException {
    send(queue, "a");
    MessageConsumer consumer = session.createConsumer(queue, "1 = 2");
    assertEquals("1 = 2", consumer.getMessageSelector());
    assertNull(consumer.receiveNoWait());
    assertHolds(queue, "a");
  }

  @Test
  void refusesABadSelector() {
    assertThrows(InvalidSelectorException.class, () -> session.createConsumer(queue, "n = = 1"));
    assertThrows(InvalidSelectorException.class, () -> session.createConsumer(topic, "n = = 1"));
    assertThrows(InvalidSelectorException.class, () -> session.createBrowser(queue, "n = = 1"));
  }
}
