package io.github.emcue.tests.mqi;

import static com.ibm.mq.constants.MQConstants.MQCO_REMOVE_SUB;
import static com.ibm.mq.constants.MQConstants.MQGMO_WAIT;
import static com.ibm.mq.constants.MQConstants.MQOO_OUTPUT;
import static com.ibm.mq.constants.MQConstants.MQOT_TOPIC;
import static com.ibm.mq.constants.MQConstants.MQPMO_NONE;
import static com.ibm.mq.constants.MQConstants.MQPMO_RETAIN;
import static com.ibm.mq.constants.MQConstants.MQRC_NO_SUBSCRIPTION;
import static com.ibm.mq.constants.MQConstants.MQSO_CREATE;
import static com.ibm.mq.constants.MQConstants.MQSO_DURABLE;
import static com.ibm.mq.constants.MQConstants.MQSO_PUBLICATIONS_ON_REQUEST;
import static com.ibm.mq.constants.MQConstants.MQSO_RESUME;
import static com.ibm.mq.constants.MQConstants.MQSRO_NONE;
import static com.ibm.mq.constants.MQConstants.MQSUB_PROP_SUBSCRIPTION_CORRELATION_ID;
import static com.ibm.mq.constants.MQConstants.MQSUB_PROP_SUBSCRIPTION_USER_DATA;
import static com.ibm.mq.constants.MQConstants.MQTOPIC_OPEN_AS_PUBLICATION;
import static com.ibm.mq.constants.MQConstants.MQTOPIC_OPEN_AS_SUBSCRIPTION;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQMessage;
import com.ibm.mq.MQTopic;
import java.util.Hashtable;
import java.util.Map;
import org.junit.jupiter.api.Test;

@SuppressWarnings("JdkObsolete") // IBM's signatures take a Hashtable
class TopicTest extends Connected {
  private void publish(String text, int options) throws Exception {
    connection.put(MQOT_TOPIC, "", "", "dev/a", text(text), putting(options));
  }

  @Test
  void aSubscriberGetsAPublication() throws Exception {
    MQTopic subscriber =
        connection.accessTopic("dev/#", null, MQTOPIC_OPEN_AS_SUBSCRIPTION, MQSO_CREATE);
    MQTopic publisher =
        connection.accessTopic("a", "DEV.BASE.TOPIC", MQTOPIC_OPEN_AS_PUBLICATION, MQOO_OUTPUT);
    publisher.put(text("news"));
    MQMessage got = get(subscriber, MQGMO_WAIT);
    assertEquals("news", textOf(got));
    assertEquals(publisher.getResolvedObjectString(), got.getStringProperty("MQTopicString"));
    assertTrue(subscriber.isManaged());
    subscriber.close();
    assertFalse(subscriber.isSubscribed());
  }

  @Test
  void aDurableSubscriptionStaysUntilItIsRemoved() throws Exception {
    connection.accessTopic("dev/a", "", MQSO_CREATE | MQSO_DURABLE, null, "S").close();
    publish("kept", MQPMO_NONE);
    MQTopic resumed = connection.accessTopic("dev/a", "", MQSO_RESUME | MQSO_DURABLE, null, "S");
    assertEquals("kept", textOf(get(resumed, MQGMO_WAIT)));
    resumed.setCloseOptions(MQCO_REMOVE_SUB);
    resumed.close();
    assertEquals(
        MQRC_NO_SUBSCRIPTION,
        reason(() -> connection.accessTopic("dev/a", "", MQSO_RESUME, null, "S")));
  }

  @Test
  void aProgramsOwnQueueStaysOpenAndItsParametersCount() throws Exception {
    Hashtable<String, Object> parameters =
        new Hashtable<>(Map.of(MQSUB_PROP_SUBSCRIPTION_USER_DATA, "mine"));
    MQTopic topic = connection.accessTopic(queue, "dev/a", "", MQSO_CREATE, null, null, parameters);
    publish("a", MQPMO_NONE);
    MQMessage got = get(topic, MQGMO_WAIT);
    assertEquals("mine", got.getStringProperty("MQSubUserData"));
    assertArrayEquals(
        (byte[]) parameters.get(MQSUB_PROP_SUBSCRIPTION_CORRELATION_ID), got.correlationId);
    topic.close();
    publish("b", MQPMO_NONE);
    assertEquals(0, queue.getCurrentDepth());
  }

  @Test
  void aRetainedPublicationComesOnRequest() throws Exception {
    publish("state", MQPMO_RETAIN);
    MQTopic topic =
        connection.accessTopic(
            "dev/a", "", MQTOPIC_OPEN_AS_SUBSCRIPTION, MQSO_CREATE | MQSO_PUBLICATIONS_ON_REQUEST);
    assertEquals(1, topic.getSubscriptionReference().requestPublicationUpdate(MQSRO_NONE));
    assertTrue(get(topic, MQGMO_WAIT).getBooleanProperty("MQIsRetained"));
  }
}
