package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_NONJMS_MQ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.emcue.jakarta.internal.destination.Destinations;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Q1 | | Q1 | queue:///Q1",
        "'Q1   ' | | Q1 | queue:///Q1",
        "queue:///Q1 | | Q1 | queue:///Q1",
        "queue://Q1 | | Q1 | queue:///Q1",
        "queue://QM2/Q2?priority=5&persistence=2 | QM2 | Q2 | queue://QM2/Q2?persistence=2&priority=5",
        "queue:///A/B%25_C | | A/B%25_C | queue:///A/B%25_C",
        "queue:////A | | /A | queue:////A",
        "A/B | | A/B | queue:///A/B",
        "queue:///Q?targetClient=0 | | Q | queue:///Q",
        "queue:///Q?targetClient=1& | | Q | queue:///Q?targetClient=1",
        "queue:///Q?deliveryMode=1&timeToLive=5 | | Q | queue:///Q?expiry=5&persistence=1",
        "queue:///Q?mine=a%26b%3dc%25 | | Q | queue:///Q?mine=a%26b%3Dc%25"
      })
  void queueNamesAndUris(String given, String queueManager, String name, String uri)
      throws JMSException {
    MQQueue queue = new MQQueue(given);
    assertEquals(Objects.toString(queueManager, ""), queue.getBaseQueueManagerName());
    assertEquals(name, queue.getBaseQueueName());
    assertEquals(
        List.of(uri, uri, uri), List.of(queue.toURI(), queue.getQueueName(), queue.toString()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "myTopic | myTopic",
        "topic://myTopic | myTopic",
        "topic:///A/B | /A/B",
        "topic://dev/# | dev/#",
        "topic://a/+/b?priority=3 | a/+/b",
        "topic://Spur? | Spur?",
        "topic://Spur??wildcardFormat=1 | Spur?",
        "topic://50%25 off | 50%25 off",
        "a?b=c | a?b=c"
      })
  void topicStrings(String given, String string) throws JMSException {
    assertEquals(string, new MQTopic(given).getBaseTopicName());
  }

  @Test
  void everyKeyOfAUriReachesItsGetter() throws JMSException {
    MQQueue queue =
        new MQQueue(
            "queue:///Q?targetClient=1&persistence=3&priority=-1&expiry=5000000000&CCSID=500&encoding=546&messageBody=1&mdReadEnabled=true&mdWriteEnabled=TRUE&mdMessageContext=2&putAsyncAllowed=1&readAheadAllowed=0&failIfQuiesce=0&receiveConversion=2&receiveCCSID=819&alternateUserId=ann&readAheadClosePolicy=1");
    assertEquals(
        List.of(1, 3, -1, 500, 546, 1, 2, 1, 0, 0, 2, 819, 1),
        List.of(
            queue.getTargetClient(),
            queue.getPersistence(),
            queue.getPriority(),
            queue.getCCSID(),
            queue.getEncoding(),
            queue.getMessageBodyStyle(),
            queue.getMQMDMessageContext(),
            queue.getPutAsyncAllowed(),
            queue.getReadAheadAllowed(),
            queue.getFailIfQuiesce(),
            queue.getReceiveConversion(),
            queue.getReceiveCCSID(),
            queue.getReadAheadClosePolicy()));
    assertEquals(5_000_000_000L, queue.getExpiry());
    assertTrue(queue.getMQMDReadEnabled() && queue.getMQMDWriteEnabled());
    assertEquals("ann", queue.getAlternateUserId());
  }

  @Test
  void anyTopicComesBackFromItsUri() throws JMSException {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      MQTopic topic = new MQTopic("t" + awkward(random));
      if (random.nextBoolean()) {
        topic.setStringProperty("k" + awkward(random), awkward(random));
      }
      assertEquals(topic, Destinations.parse(topic.toURI()));
    }
  }

  private static String awkward(Random random) {
    String[] pieces = {"?", "=", "&", "%", "%26", "/", "#", "a", "3D", " ", "é", "\n"};
    return random
        .ints(random.nextInt(7), 0, pieces.length)
        .mapToObj(i -> pieces[i])
        .collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Q?targetClient=1",
        "topic://a",
        "queue:///Q?targetClient=1&oops",
        "A234567890123456789012345678901234567890123456789"
      })
  void aBadQueueNameIsQuoted(String name) {
    JMSException e = assertThrows(InvalidDestinationException.class, () -> new MQQueue(name));
    assertEquals("JMSCC0005", e.getErrorCode());
    assertTrue(e.getMessage().contains(name.replace("queue://", "")), e.getMessage());
  }

  @Test
  void aBadValueNamesItsKeyAndWhatIsAllowed() {
    JMSException e = assertThrows(JMSException.class, () -> new MQQueue("queue:///Q?priority=10"));
    assertEquals(
        "JMSCC0005: The value '10' is not allowed for 'priority'. It must be one of -2 (APP), -1 (QDEF), 0 to 9.",
        e.getMessage());
  }

  @Test
  void equalityFollowsKindNameAndProperties() throws JMSException {
    MQQueue set = new MQQueue("QM", "Q");
    set.setTargetClient(WMQ_CLIENT_NONJMS_MQ);
    MQQueue parsed = new MQQueue("queue://QM/Q?targetClient=1");
    assertEquals(parsed, set);
    assertEquals(parsed.hashCode(), set.hashCode());
    assertNotEquals(new MQQueue("QM", "Q"), set);
    assertNotEquals(new MQTopic("Q"), new MQQueue("Q"));
  }

  @Test
  void anotherProvidersDestinationIsTakenByName() throws JMSException {
    assertEquals(new MQQueue("Q"), Destinations.of((Queue) () -> "Q"));
    assertEquals(new MQTopic("a/b"), Destinations.of((Topic) () -> "a/b"));
    assertThrows(InvalidDestinationException.class, () -> Destinations.of(null));
    assertThrows(InvalidDestinationException.class, () -> Destinations.of(new MQQueue()));
  }
}
