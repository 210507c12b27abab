package io.github.emcue.tests.failure;

import static io.github.emcue.tests.connect.Client.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import io.github.emcue.junit.QueueManager;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TransactionRolledBackException;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmsReconnectionTest {
  private static final String DELAYS = "com.ibm.mq.cfg.CHANNELS.ReconDelay";
  private static final int PATIENCE_MILLIS = 30_000;

  @RegisterExtension static final QueueManager QM = QueueManager.builder().build();

  private CuttingProxy proxy;
  private MQConnectionFactory factory;

  @BeforeEach
  void setUp() throws Exception {
    proxy = new CuttingProxy(QM.port());
    factory = QM.connectionFactory(MQConnectionFactory.class);
    factory.setPort(proxy.port());
    factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
  }

  @AfterEach
  void tearDown() throws IOException {
    proxy.close();
  }

  private static void send(Session session, Destination to, String text) throws JMSException {
    try (MessageProducer producer = session.createProducer(to)) {
      producer.send(session.createTextMessage(text));
    }
  }

  private static String receive(MessageConsumer consumer) throws JMSException {
    return consumer.receive(PATIENCE_MILLIS).getBody(String.class);
  }

  @Test
  void listenersSubscriptionsAndTemporaryQueuesWorkAfterEachBreak() throws Exception {
    try (Connection connection = factory.createConnection()) {
      connection.setClientID("survivor");
      Session session = connection.createSession();
      Topic topic = session.createTopic("survivors");
      Destination temporary = connection.createSession().createTemporaryQueue();
      MessageConsumer replies = session.createConsumer(temporary);
      MessageConsumer durable = session.createDurableConsumer(topic, "durable");
      MessageConsumer shared = session.createSharedConsumer(topic, "shared");
      BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
      Destination queue = session.createQueue("DEV.QUEUE.1");
      connection.createSession().createConsumer(queue).setMessageListener(heard::add);
      connection.start();
      for (String text : new String[] {"first", "second"}) {
        proxy.cutAll();
        send(session, topic, text);
        assertEquals(text, receive(durable));
        assertEquals(text, receive(shared));
        send(session, temporary, text);
        assertEquals(text, receive(replies));
        send(session, queue, text);
        assertEquals(text, heard.poll(30, SECONDS).getBody(String.class));
        eventually("the listener commits", () -> QM.depth("DEV.QUEUE.1") == 0);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {DeliveryMode.PERSISTENT, DeliveryMode.NON_PERSISTENT})
  void workOutsideTransactionsSeesNothingOfRandomCuts(int deliveryMode) throws Exception {
    proxy.cutAtRandom(deliveryMode, 12_000, true);
    System.setProperty(DELAYS, "(2,2)");
    try (Connection connection = factory.createConnection()) {
      Session session = connection.createSession();
      Destination queue = session.createQueue("DEV.QUEUE.3");
      MessageProducer producer = session.createProducer(queue);
      producer.setDeliveryMode(deliveryMode);
      MessageConsumer consumer = session.createConsumer(queue);
      connection.start();
      for (int i = 0; i < 150; i++) {
        producer.send(session.createTextMessage("message " + i));
        assertEquals("message " + i, receive(consumer));
      }
      assertNull(consumer.receiveNoWait());
      assertTrue(proxy.cuts() > 20, proxy.cuts() + " cuts");
    } finally {
      System.clearProperty(DELAYS);
    }
  }

  @Test
  void aTransactionThatABreakLostIsRolledBack() throws Exception {
    try (Connection connection = factory.createConnection()) {
      Session session = connection.createSession(Session.SESSION_TRANSACTED);
      Destination queue = session.createQueue("DEV.QUEUE.2");
      send(session, queue, "lost");
      proxy.cutAll();
      assertThrows(TransactionRolledBackException.class, session::commit);
      send(session, queue, "kept");
      session.commit();
      assertEquals(1, QM.depth("DEV.QUEUE.2"));
    }
  }

  @Test
  void theExceptionListenerHearsWhenReconnectionIsGivenUp() throws Exception {
    factory.setClientReconnectTimeout(0);
    try (Connection connection = factory.createConnection()) {
      CompletableFuture<Integer> reason = new CompletableFuture<>();
      connection.setExceptionListener(
          e -> {
            MQException linked = assertInstanceOf(MQException.class, e.getLinkedException());
            if (linked.getCompCode() == CMQC.MQCC_FAILED) {
              reason.complete(linked.getReason());
            }
          });
      connection.start();
      proxy.leadTo(0);
      proxy.cutAll();
      assertEquals(CMQC.MQRC_RECONNECT_FAILED, reason.get(30, SECONDS));
    }
  }
}
