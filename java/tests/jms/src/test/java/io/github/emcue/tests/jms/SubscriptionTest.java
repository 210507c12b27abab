package io.github.emcue.tests.jms;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class SubscriptionTest extends JmsFixture {
  private final String name = unique();

  @Test
  void eachSubscriberGetsWhatIsPublishedWhileItExists() throws JMSException {
    send(topic, "early");
    MessageConsumer first = session.createConsumer(topic);
    MessageConsumer second = session.createConsumer(topic);
    send(topic, "a");
    assertReceives(first, "a");
    assertEquals(topic, next(second).getJMSDestination());
  }

  @Test
  void noLocalLeavesOutAllOfTheConnectionsSessions() throws JMSException {
    MessageConsumer consumer = session.createConsumer(topic, null, true);
    send(connection.createSession(), topic, "local");
    send(connect(null).createSession(), topic, "remote");
    assertReceives(consumer, "remote");
  }

  @Test
  void aDurableSubscriptionOutlivesItsConnection() throws JMSException {
    String id = unique();
    try (Connection first = connect(id)) {
      first.createSession().createDurableConsumer(topic, name);
    }
    send(topic, "kept");
    assertReceivesOnly(
        connect(id).createSession().createDurableConsumer(topic, name), topic, "kept");
  }

  @Test
  void aNewSelectorReplacesADurableSubscription() throws JMSException {
    Session owner = connect(unique()).createSession();
    owner.createDurableConsumer(topic, name).close();
    send(topic, "dropped");
    assertReceivesOnly(owner.createDurableConsumer(topic, name, "absent IS NULL", false), topic);
  }

  @Test
  void unsubscribeNeedsAnIdleSubscription() throws JMSException {
    Session owner = connect(unique()).createSession();
    MessageConsumer consumer = owner.createDurableConsumer(topic, name);
    assertThrows(JMSException.class, () -> owner.unsubscribe(name));
    assertThrows(JMSException.class, () -> owner.createDurableConsumer(topic, name));
    consumer.close();
    send(topic, "dropped");
    owner.unsubscribe(name);
    assertThrows(InvalidDestinationException.class, () -> owner.unsubscribe(name));
    assertReceivesOnly(owner.createDurableConsumer(topic, name), topic);
  }

  @Test
  void anUnsharedDurableSubscriptionNeedsAClientID() {
    assertThrows(IllegalStateException.class, () -> session.createDurableConsumer(topic, name));
  }

  @Test
  void sharersGetEachPublicationOnce() throws JMSException {
    BlockingQueue<String> received = new LinkedBlockingQueue<>();
    for (int i = 0; i < 2; i++) {
      connect(null)
          .createSession()
          .createSharedConsumer(topic, name)
          .setMessageListener(message -> received.add(text(message)));
    }
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < 20; i++) {
      send(topic, "m" + i);
    }
    for (int i = 0; i < 20; i++) {
      assertTrue(seen.add(take(received)));
    }
  }

  @Test
  void onlyADurableSharedSubscriptionOutlivesItsConsumers() throws JMSException {
    String other = unique();
    session.createSharedDurableConsumer(topic, name).close();
    session.createSharedConsumer(topic, other).close();
    send(topic, "a");
    assertReceives(session.createSharedDurableConsumer(topic, name), "a");
    assertReceivesOnly(session.createSharedConsumer(topic, other), topic);
  }

  @Test
  void aSharedSubscriptionInUseKeepsItsTopic() throws JMSException {
    session.createSharedConsumer(topic, name);
    Topic other = session.createTopic(unique());
    assertThrows(JMSException.class, () -> session.createSharedConsumer(other, name));
  }

  @Test
  void aRolledBackPublicationComesAgain() throws JMSException {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = transacted.createConsumer(topic);
    send(topic, "a");
    assertDelivery(next(consumer), "a", 1);
    transacted.rollback();
    assertDelivery(next(consumer), "a", 2);
    consumer.close();
    transacted.commit();
  }
}
