package io.github.emcue.tests.jms;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.QueueRequestor;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.jms.TopicRequestor;
import jakarta.jms.TopicSession;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The APIs that are only for queues or only for topics. */
class DomainTest extends JmsFixture {
  private QueueSession queueSession() throws JMSException {
    QueueConnection opened =
        closing(PROVIDER.factory(QueueConnectionFactory.class).createQueueConnection());
    opened.start();
    return opened.createQueueSession(false, AUTO_ACKNOWLEDGE);
  }

  private TopicSession topicSession() throws JMSException {
    TopicConnection opened =
        closing(PROVIDER.factory(TopicConnectionFactory.class).createTopicConnection());
    opened.start();
    return opened.createTopicSession(false, AUTO_ACKNOWLEDGE);
  }

  private void echo(Destination from) throws JMSException {
    Session server = connection.createSession();
    server
        .createConsumer(from)
        .setMessageListener(
            request ->
                unchecked(
                    () -> {
                      send(server, request.getJMSReplyTo(), "re: " + text(request));
                      return null;
                    }));
  }

  @Test
  void aQueueRequestorGetsItsReply() throws JMSException {
    echo(queue);
    QueueSession client = queueSession();
    QueueRequestor requestor = new QueueRequestor(client, queue);
    assertEquals("re: a", text(requestor.request(client.createTextMessage("a"))));
    requestor.close();
  }

  @Test
  void aTopicRequestorGetsItsReply() throws JMSException {
    echo(topic);
    TopicSession client = topicSession();
    TopicRequestor requestor = new TopicRequestor(client, topic);
    assertEquals("re: a", text(requestor.request(client.createTextMessage("a"))));
    requestor.close();
  }

  @Test
  void eachSessionRefusesTheOtherDomain() throws JMSException {
    QueueSession queues = queueSession();
    TopicSession topics = topicSession();
    for (Executable call :
        List.<Executable>of(
            queues::createTemporaryTopic,
            () -> queues.createTopic("t"),
            () -> queues.createDurableSubscriber(topic, "name"),
            () -> queues.createSharedConsumer(topic, "name"),
            () -> queues.unsubscribe("name"),
            topics::createTemporaryQueue,
            () -> topics.createQueue("Q"),
            () -> topics.createBrowser(queue))) {
      assertThrows(IllegalStateException.class, call);
    }
  }
}
