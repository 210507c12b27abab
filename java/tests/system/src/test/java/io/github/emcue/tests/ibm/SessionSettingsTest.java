package io.github.emcue.tests.ibm;

import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static com.ibm.mq.constants.CMQC.MQRC_Q_FULL;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_SUPPORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_ID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RESOLVED_QUEUE_MANAGER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RESOLVED_QUEUE_MANAGER_ID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_CHECK_COUNT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.mq.jakarta.jms.MQTopic;
import com.ibm.msg.client.jakarta.jms.JmsConnection;
import com.ibm.msg.client.jakarta.jms.JmsSession;
import io.github.emcue.junit.Fault;
import io.github.emcue.junit.QueueManager;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What IBM's properties do to connections and sessions, and what those say of themselves. */
class SessionSettingsTest extends SessionFixture {
  @Test
  void connectionsAndSessionsSayWhereTheyAre() throws JMSException {
    factory.setQueueManager("");
    JmsConnection anywhere = (JmsConnection) connect();
    JmsSession its = (JmsSession) anywhere.createSession();
    assertEquals("QM1", anywhere.getStringProperty(WMQ_RESOLVED_QUEUE_MANAGER));
    assertEquals("QM1", its.getStringProperty(WMQ_RESOLVED_QUEUE_MANAGER));
    assertTrue(
        qm.mqsc("DISPLAY QMGR QMID")
            .contains("(" + anywhere.getStringProperty(WMQ_RESOLVED_QUEUE_MANAGER_ID) + ")"));
    String id = its.getStringProperty(WMQ_CONNECTION_ID);
    assertNotEquals(anywhere.getStringProperty(WMQ_CONNECTION_ID), id);
    assertTrue(qm.mqsc("DISPLAY CONN(*)").contains(id.substring(32)));
  }

  @Test
  void sessionsStayWithTheirConnectionInAGroup() throws JMSException {
    try (QueueManager first = QueueManager.builder().name("FIRST").start()) {
      factory.setQueueManager("*");
      factory.setConnectionNameList(first.connectionName() + "," + qm.connectionName());
      first.inject(Fault.on("MQCONN").reason(MQRC_Q_MGR_NOT_AVAILABLE));
      JmsSession its = (JmsSession) connect().createSession();
      assertEquals("QM1", its.getStringProperty(WMQ_RESOLVED_QUEUE_MANAGER));
    }
  }

  @Test
  void temporaryDestinationsFollowTheFactory() throws JMSException {
    qm.mqsc("DEFINE QMODEL(LASTING) DEFTYPE(PERMDYN)");
    factory.setTemporaryModel("LASTING");
    factory.setTempQPrefix("REPLY.*");
    factory.setTempTopicPrefix("app");
    try (Connection owner = connect()) {
      Session its = owner.createSession();
      MQQueue queue = (MQQueue) its.createTemporaryQueue();
      assertTrue(queue.getBaseQueueName().startsWith("REPLY."));
      assertTrue(((MQTopic) its.createTemporaryTopic()).getBaseTopicName().startsWith("TEMP/app/"));
      send(queue, "a", "b");
      assertEquals(DeliveryMode.PERSISTENT, next(its.createConsumer(queue)).getJMSDeliveryMode());
      assertTrue(qm.mqsc("DISPLAY QLOCAL(*)").contains("(REPLY."));
    }
    assertFalse(qm.mqsc("DISPLAY QLOCAL(*)").contains("(REPLY."));
  }

  @Test
  void aFactorysClientIDIsFixedAndUnique() throws JMSException {
    factory.setClientID("billing");
    Connection first = factory.createConnection();
    assertThrows(IllegalStateException.class, () -> first.setClientID("other"));
    assertThrows(InvalidClientIDException.class, factory::createConnection);
    first.close();
  }

  @Test
  void clonesShareADurableSubscription() throws JMSException {
    factory.setClientID("billing");
    factory.setIntProperty(WMQ_CLONE_SUPPORT, WMQ_CLONE_ENABLED);
    Topic topic = session.createTopic("news");
    MessageConsumer first = connect().createSession().createDurableSubscriber(topic, "all");
    MessageConsumer second = connect().createSession().createDurableSubscriber(topic, "all");
    send(topic, "a", "b");
    assertEquals(List.of("a", "b"), List.of(text(next(first)), text(next(second))));
  }

  @Test
  void wildcardsAreByLevelOrByCharacter() throws JMSException {
    MessageConsumer byLevel = session.createConsumer(session.createTopic("price/+"));
    MessageConsumer byCharacter =
        session.createConsumer(session.createTopic("topic://price/f*?wildcardFormat=1"));
    send(session.createTopic("price/meat"), "meat");
    send(session.createTopic("price/fruit"), "fruit");
    assertEquals(List.of("meat", "fruit"), List.of(text(next(byLevel)), text(next(byCharacter))));
  }

  @Test
  void aSendCheckFindsAFailedAsynchronousPut() throws JMSException {
    qm.mqsc("ALTER QLOCAL(OUT) MAXDEPTH(1)");
    factory.setIntProperty(WMQ_SEND_CHECK_COUNT, 3);
    Session its = connect().createSession();
    MessageProducer producer =
        its.createProducer(its.createQueue("queue:///OUT?putAsyncAllowed=1"));
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    producer.send(its.createMessage());
    producer.send(its.createMessage());
    assertReason(MQRC_Q_FULL, () -> producer.send(its.createMessage()));
  }

  @Test
  void eachUseNeedsOnlyItsOwnAuthority() throws JMSException {
    qm.mqsc(
        """
        SET AUTHREC PROFILE(IN) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(GET)
        SET AUTHREC PROFILE(OUT) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT)
        """);
    send(in, "a");
    factory.setChannel("DEV.APP.SVRCONN");
    Session app = connect().createSession();
    send(app, out, text(next(app.createConsumer(in))));
    assertEquals(1, qm.depth("OUT"));
    assertThrows(JMSSecurityException.class, () -> app.createBrowser(in));
    JMSException refused =
        assertReason(
            MQRC_NOT_AUTHORIZED, () -> app.createProducer(null).send(in, app.createMessage()));
    assertEquals("JMSWMQ2008", refused.getErrorCode());
  }

  @Test
  void anAlternateUsersAuthorityCounts() throws JMSException {
    Queue asApp = session.createQueue("queue:///IN?alternateUserId=app");
    Message message = session.createMessage();
    assertReason(MQRC_NOT_AUTHORIZED, () -> session.createConsumer(asApp));
    assertReason(MQRC_NOT_AUTHORIZED, () -> session.createProducer(null).send(asApp, message));
    qm.mqsc("SET AUTHREC PROFILE(IN) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(GET,PUT)");
    send(asApp, "a");
    assertEquals("a", text(next(session.createConsumer(asApp))));
  }

  @Test
  @SuppressWarnings("JdkObsolete") // JMS browses with an Enumeration.
  void enumerationsAreIndependentAndTakeFewHandles() throws JMSException {
    send(in, "a", "b");
    QueueBrowser browser = session.createBrowser(in);
    Enumeration<?> first = browser.getEnumeration();
    assertEquals("a", text((Message) first.nextElement()));
    assertEquals("a", text((Message) browser.getEnumeration().nextElement()));
    assertEquals("b", text((Message) first.nextElement()));
    for (int i = 0; i < 300; i++) {
      assertTrue(browser.getEnumeration().hasMoreElements());
    }
    assertThrows(IllegalStateRuntimeException.class, first::hasMoreElements);
  }

  @Test
  void refusesWhatIsForApplicationServers() {
    JMSException refused =
        assertThrows(
            JMSException.class, () -> connection.createConnectionConsumer(in, null, null, 1));
    assertTrue(refused.getMessage().contains("message listener"));
    assertThrows(JMSException.class, () -> session.setMessageListener(message -> {}));
  }
}
