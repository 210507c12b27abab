package io.github.emcue.tests.jms;

import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemporaryDestinationTest extends JmsFixture {
  private Destination create(Session by, boolean isQueue) throws JMSException {
    return isQueue ? by.createTemporaryQueue() : by.createTemporaryTopic();
  }

  private static void delete(Destination destination) throws JMSException {
    if (destination instanceof TemporaryQueue temporary) {
      temporary.delete();
    } else {
      ((TemporaryTopic) destination).delete();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void belongsToTheConnection(boolean isQueue) throws JMSException {
    Destination temporary;
    try (Session maker = connection.createSession()) {
      temporary = create(maker, isQueue);
    }
    MessageConsumer consumer = session.createConsumer(temporary);
    Session stranger = connect(null).createSession();
    send(stranger, temporary, "a");
    assertReceives(consumer, "a");
    assertThrows(JMSException.class, () -> stranger.createConsumer(temporary));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void isDeletedOnlyWithNoConsumer(boolean isQueue) throws JMSException {
    Destination temporary = create(session, isQueue);
    MessageConsumer consumer = session.createConsumer(temporary);
    assertThrows(JMSException.class, () -> delete(temporary));
    consumer.close();
    delete(temporary);
    assertThrows(JMSException.class, () -> session.createConsumer(temporary));
  }
}
