package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDTURL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_Q_MGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MAP_NAME_STYLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CIPHER_SPEC;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_SOCKET_FACTORY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.naming.NamingException;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.StringRefAddr;
import javax.naming.spi.NamingManager;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;

class JndiTest {
  /** Looks up what Tomcat makes of a Resource element with these attributes. */
  private static Object resource(String type, String... attributes) throws Exception {
    String name = "com.ibm.mq.jakarta.jms." + type;
    Reference reference = new Reference(name, name + "Factory", null);
    for (String attribute :
        Stream.concat(
                Stream.of("auth=Container", "scope=Shareable", "singleton=true"),
                Stream.of(attributes))
            .toList()) {
      String[] parts = attribute.split("=", 2);
      reference.add(new StringRefAddr(parts[0], parts[1]));
    }
    return NamingManager.getObjectInstance(reference, null, null, null);
  }

  @Test
  void readsAFactoryFromAContextFile() throws Exception {
    var factory =
        (MQQueueConnectionFactory)
            resource(
                "MQQueueConnectionFactory",
                "description=Orders",
                "HOST=mq",
                "PORT=1415",
                "CHAN=APP",
                "TRAN=1",
                "QMGR=QM1",
                "CROPT=QMGR",
                "XMSC_WMQ_APPNAME=shop",
                "CCDT=");
    MQQueueConnectionFactory want = new MQQueueConnectionFactory();
    want.setDescription("Orders");
    want.setHostName("mq");
    want.setPort(1415);
    want.setChannel("APP");
    want.setTransportType(WMQ_CM_CLIENT);
    want.setQueueManager("QM1");
    want.setClientReconnectOptions(WMQ_CLIENT_RECONNECT_Q_MGR);
    want.setAppName("shop");
    assertEquals(want, factory);
  }

  @Test
  void readsDestinationsFromAContextFile() throws Exception {
    assertEquals(
        "queue://QM1/Q?persistence=2&targetClient=1",
        resource("MQQueue", "QMGR=QM1", "QU=Q", "TC=MQ", "PER=2", "description=Orders").toString());
    assertEquals(
        "queue:///Q?targetClient=1",
        resource("MQQueue", "QU=queue:///Q?targetClient=1").toString());
    assertEquals("topic://a/#", resource("MQTopic", "TOP=a/#").toString());
  }

  @Test
  void aBadAttributeFailsTheLookUp() {
    JMSException e =
        assertThrows(JMSException.class, () -> resource("MQConnectionFactory", "TRAN=TCP"));
    assertTrue(e.getMessage().contains("1 (CLIENT)"), e.getMessage());
  }

  @Test
  void eachObjectComesBackFromItsReference() throws Exception {
    List<Referenceable> objects =
        new ArrayList<>(
            List.of(new MQQueue("queue://QM/Q?expiry=5&mdReadEnabled=true"), new MQTopic("a?b=c")));
    for (MQConnectionFactory factory :
        List.of(
            new MQConnectionFactory(),
            new MQQueueConnectionFactory(),
            new MQTopicConnectionFactory(),
            new MQXAConnectionFactory(),
            new MQXAQueueConnectionFactory(),
            new MQXATopicConnectionFactory())) {
      factory.putAll(
          Map.of(
              WMQ_PORT,
              1,
              WMQ_CCDTURL,
              "file:/t.json",
              WMQ_SSL_CIPHER_SPEC,
              "ANY",
              WMQ_MAP_NAME_STYLE,
              false));
      objects.add(factory);
    }
    for (Referenceable object : objects) {
      Object copy = NamingManager.getObjectInstance(object.getReference(), null, null, null);
      assertEquals(object.getClass(), copy.getClass());
      assertEquals(object, copy);
    }
  }

  @Test
  void aSocketFactoryIsNotDroppedQuietly() {
    MQConnectionFactory factory = new MQConnectionFactory();
    factory.setSSLSocketFactory(SSLSocketFactory.getDefault());
    assertTrue(
        assertThrows(NamingException.class, factory::getReference)
            .getMessage()
            .contains(WMQ_SSL_SOCKET_FACTORY));
  }
}
