package io.github.emcue.tests.ibm;

import static com.ibm.mq.constants.CMQC.MQRC_PUT_INHIBITED;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_CHANNEL_NAME;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_OBJECT_NAME;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JAKARTA_WMQ_PROVIDER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CHANNEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_MODE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_NAME_LIST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QUEUE_MANAGER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.jakarta.jms.MQConnection;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.mq.jakarta.jms.MQQueueConnection;
import com.ibm.mq.jakarta.jms.MQTopicConnection;
import com.ibm.msg.client.jakarta.jms.DetailedInvalidDestinationException;
import com.ibm.msg.client.jakarta.jms.DetailedJMSException;
import com.ibm.msg.client.jakarta.jms.DetailedJMSSecurityRuntimeException;
import com.ibm.msg.client.jakarta.jms.JmsConnectionFactory;
import com.ibm.msg.client.jakarta.jms.JmsFactoryFactory;
import io.github.emcue.junit.QueueManager;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.List;
import javax.naming.spi.NamingManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** IBM's factories against a queue manager, and the exceptions that come back. */
class FactoriesTest {
  @RegisterExtension
  static final QueueManager QM =
      QueueManager.builder()
          .mqsc(
              """
      DEFINE QLOCAL(ORDERS)
      DEFINE QLOCAL(SHUT) PUT(DISABLED)
      """)
          .build();

  private static <T extends JmsConnectionFactory> T configured(T factory) throws JMSException {
    factory.setStringProperty(WMQ_CONNECTION_NAME_LIST, QM.connectionName());
    factory.setStringProperty(WMQ_CHANNEL, QM.channel());
    factory.setIntProperty(WMQ_CONNECTION_MODE, WMQ_CM_CLIENT);
    factory.setStringProperty(WMQ_QUEUE_MANAGER, QM.name());
    return factory;
  }

  @Test
  void eachKindOfFactoryMakesItsKindOfConnection() throws JMSException {
    JmsFactoryFactory factories = JmsFactoryFactory.getInstance(JAKARTA_WMQ_PROVIDER);
    try (Connection plain = configured(factories.createXAConnectionFactory()).createConnection();
        Connection queue =
            configured(factories.createXAQueueConnectionFactory()).createQueueConnection();
        Connection topic =
            configured(factories.createTopicConnectionFactory()).createTopicConnection()) {
      assertEquals(
          List.of(MQConnection.class, MQQueueConnection.class, MQTopicConnection.class),
          List.of(plain.getClass(), queue.getClass(), topic.getClass()));
    }
  }

  @Test
  void propertiesReachTheQueueManager() throws JMSException {
    MQConnectionFactory factory = configured(new MQConnectionFactory());
    factory.setAppName("shop");
    factory.setClientID("till");
    factory.setTempQPrefix("SHOP.*");
    try (JMSContext context = factory.createContext()) {
      assertEquals("till", context.getClientID());
      assertTrue(((MQQueue) context.createTemporaryQueue()).getBaseQueueName().startsWith("SHOP."));
      assertTrue(QM.mqsc("DISPLAY CONN(*) APPLTAG").contains("APPLTAG(shop)"));
    }
  }

  @Test
  void objectsFromReferencesCarryAMessage() throws Exception {
    var factory =
        (ConnectionFactory)
            NamingManager.getObjectInstance(
                configured(new MQConnectionFactory()).getReference(), null, null, null);
    var queue =
        (Queue)
            NamingManager.getObjectInstance(
                new MQQueue("queue:///ORDERS?priority=7").getReference(), null, null, null);
    try (JMSContext context = factory.createContext()) {
      context.createProducer().send(queue, "order");
      assertEquals(7, context.createConsumer(queue).receive(10_000).getJMSPriority());
    }
  }

  @Test
  void aFailedConnectHasItsReason() throws JMSException {
    MQConnectionFactory factory = configured(new MQConnectionFactory());
    factory.setChannel("NO.SUCH");
    var e = assertThrows(DetailedJMSException.class, factory::createConnection);
    assertEquals("JMSWMQ0018", e.getErrorCode());
    assertEquals(MQRC_UNKNOWN_CHANNEL_NAME, ((MQException) e.getLinkedException()).getReason());
    assertTrue(e.getExplanation().contains("NO.SUCH"), e.getExplanation());
  }

  @Test
  void aWrongPasswordIsASecurityExceptionThatDoesNotQuoteIt() throws JMSException {
    MQConnectionFactory factory = configured(new MQConnectionFactory());
    factory.setChannel("DEV.ADMIN.SVRCONN");
    var e =
        assertThrows(
            DetailedJMSSecurityRuntimeException.class,
            () -> factory.createContext("admin", "not-it"));
    assertEquals("JMSWMQ2013", e.getErrorCode());
    assertFalse((e + " " + e.getCause()).contains("not-it"));
  }

  @Test
  void failedOpensAndPutsHaveTheirCodes() throws JMSException {
    try (Connection connection = configured(new MQConnectionFactory()).createConnection()) {
      Session session = connection.createSession();
      var open =
          assertThrows(
              DetailedInvalidDestinationException.class,
              () -> session.createConsumer(new MQQueue("orders")));
      assertEquals("JMSWMQ2008", open.getErrorCode());
      assertEquals(MQRC_UNKNOWN_OBJECT_NAME, ((MQException) open.getCause()).reasonCode);
      var producer = session.createProducer(new MQQueue("SHUT"));
      var put =
          assertThrows(DetailedJMSException.class, () -> producer.send(session.createMessage()));
      assertEquals("JMSWMQ2007", put.getErrorCode());
      assertEquals(MQRC_PUT_INHIBITED, ((MQException) put.getCause()).reasonCode);
    }
  }
}
