package com.ibm.mq.jakarta.jms;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_USERNAME_PASSWORD;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.INSERT_NAME;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.INSERT_VALUE;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.OVERRIDE_CF_FROM_PROPERTYSTORE;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.PASSWORD;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_CLIENT_SECRET;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.USERID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDTURL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CHANNEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_BINDINGS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SHARE_CONV_ALLOWED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SHARE_CONV_ALLOWED_NO;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_FIPS_REQUIRED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.msg.client.jakarta.jms.DetailedJMSException;
import com.ibm.msg.client.jakarta.jms.JmsFactoryFactory;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.jakarta.internal.factory.ConnectionPlan;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.XAConnectionFactory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.naming.NamingException;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactoryTest {
  private final MQConnectionFactory factory = new MQConnectionFactory();

  @Test
  void hasTheDocumentedDefaults() throws JMSException {
    assertEquals(WMQ_CM_BINDINGS, factory.getTransportType());
    assertEquals("localhost(1414)", factory.getConnectionNameList());
    assertEquals("SYSTEM.DEF.SVRCONN", factory.getChannel());
    assertEquals("", factory.getQueueManager());
    assertEquals("SYSTEM.DEFAULT.MODEL.QUEUE", factory.get("XMSC_WMQ_TEMPORARY_MODEL"));
    assertNull(factory.getClientID());
  }

  /** An accessor that was wired to the wrong key, or to none, fails here. */
  @Test
  void eachSetterChangesWhatItsGetterReturnsAndNoOtherSettersProperty() throws Exception {
    Set<String> synonyms = Set.of("ClientId", "ClientReconnectHosts");
    Map<Set<String>, String> settersByKey = new HashMap<>();
    for (Method getter : MQConnectionFactory.class.getMethods()) {
      String name = getter.getName().replaceFirst("^get", "");
      Method setter = setter(name, getter.getReturnType());
      if (setter == null || getter.getParameterCount() > 0 || synonyms.contains(name)) {
        continue;
      }
      MQConnectionFactory changed = new MQConnectionFactory();
      Object value = setToAnother(changed, getter, setter);
      assertTrue(Objects.deepEquals(value, getter.invoke(changed)), name);
      Set<String> keys = new HashSet<>(changed.keySet());
      keys.removeIf(key -> Objects.equals(changed.get(key), factory.get(key)));
      assertEquals(1, keys.size(), name);
      assertNull(settersByKey.put(keys, name), name);
    }
    assertTrue(settersByKey.size() > 75, settersByKey.size() + " accessors were found");
  }

  private static Method setter(String name, Class<?> type) {
    return Stream.of(MQConnectionFactory.class.getMethods())
        .filter(
            m ->
                m.getName().equals("set" + name)
                    && List.of(m.getParameterTypes()).equals(List.of(type)))
        .findAny()
        .orElse(null);
  }

  private static Object setToAnother(MQConnectionFactory target, Method getter, Method setter)
      throws Exception {
    Object initial = getter.invoke(target);
    List<Object> candidates =
        List.of(
            SSLSocketFactory.getDefault(),
            "X*",
            7L,
            1,
            0,
            -1,
            WMQ_CLIENT_RECONNECT,
            true,
            false,
            new byte[] {1},
            List.of(1),
            URI.create("file:/t.json").toURL());
    for (Object candidate : candidates) {
      try {
        if (!candidate.equals(initial)) {
          setter.invoke(target, candidate);
          return candidate;
        }
      } catch (IllegalArgumentException | java.lang.reflect.InvocationTargetException unsuitable) {
        assertEquals(new MQConnectionFactory(), target, "a refused value must change nothing");
      }
    }
    throw new AssertionError(setter + " took no value");
  }

  @Test
  void theHostAndPortAreTheFirstAddressOfTheList() throws JMSException {
    factory.setConnectionNameList("a(1), b");
    assertEquals("a 1", factory.getHostName() + " " + factory.getPort());
    factory.setPort(2);
    factory.setHostName(null);
    assertEquals("a(2),b(1414)", factory.getConnectionNameList());
    factory.setHostName("c");
    assertEquals(
        "c(2),b(1414)", ConnectionPlan.of(factory, null, null).settings().connectionNameList);
  }

  @Test
  void convertsBetweenTextNumbersAndBooleans() throws JMSException {
    factory.setStringProperty(WMQ_PORT, " 1415 ");
    factory.put(WMQ_SSL_FIPS_REQUIRED, "TRUE");
    factory.setIntProperty(WMQ_CHANNEL, 7);
    factory.setBooleanProperty(WMQ_SHARE_CONV_ALLOWED, false);
    factory.setStringProperty(WMQ_CCDTURL, "file:///my tables/t.json");
    assertEquals(1415, factory.getPort());
    assertEquals("1415", factory.getStringProperty(WMQ_PORT));
    assertEquals(1415L, factory.getLongProperty(WMQ_PORT));
    assertTrue(factory.getSSLFipsRequired());
    assertEquals("7", factory.getChannel());
    assertEquals(WMQ_SHARE_CONV_ALLOWED_NO, factory.getShareConvAllowed());
    assertEquals("/my tables/t.json", factory.getCCDTURL().getPath());
    assertThrows(JMSException.class, () -> factory.getByteProperty(WMQ_PORT));
    factory.remove(WMQ_PORT);
    assertEquals(1414, factory.getPort());
  }

  @ParameterizedTest
  @CsvSource({
    "XMSC_WMQ_PORT, 65536",
    "XMSC_WMQ_PORT, http",
    "XMSC_WMQ_CONNECTION_MODE, 3",
    "XMSC_WMQ_CHANNEL, A23456789012345678901",
    "XMSC_WMQ_TEMP_Q_PREFIX, NO.STAR",
    "XMSC_WMQ_CCDTURL, /no/scheme",
    "XMSC_WMQ_SSL_FIPS_REQUIRED, maybe",
    "XMSC_WMQ_SSL_SOCKET_FACTORY, text"
  })
  void refusesABadValue(String key, String value) {
    DetailedJMSException e =
        assertThrows(DetailedJMSException.class, () -> factory.setStringProperty(key, value));
    assertEquals(
        List.of("JMSCC0005", key, value),
        List.of(e.getErrorCode(), e.getValue(INSERT_NAME), e.getValue(INSERT_VALUE)));
    assertThrows(IllegalArgumentException.class, () -> factory.put(key, value));
  }

  @Test
  void aBatchIsSetWholeOrNotAtAll() throws JMSException {
    assertThrows(
        JMSException.class,
        () -> factory.setBatchProperties(new TreeMap<>(Map.of(WMQ_CHANNEL, "C", WMQ_PORT, -1))));
    assertEquals(new MQConnectionFactory(), factory);
    factory.setBatchProperties(Map.of(WMQ_CHANNEL, "C", WMQ_PORT, "1"));
    assertEquals("C 1", factory.getChannel() + " " + factory.getPort());
  }

  @ParameterizedTest
  @CsvSource({
    "XMSC_WMQ_SECURITY_EXIT, my.Exit",
    "XMSC_WMQ_SEND_EXIT, my.Exit",
    "XMSC_WMQ_RECEIVE_EXIT, my.Exit",
    "XMSC_WMQ_SSL_CERT_STORES_STR, ldap://127.0.0.1",
    "XMSC_TOKEN_ENDPOINT, https://127.0.0.1",
    "XMSC_WMQ_CONNECTION_MODE, 2",
    "XMSC_WMQ_CONNECT_OPTIONS, 2"
  })
  void aMissingFeatureIsRefusedAtConnect(String key, String value) throws JMSException {
    factory.setStringProperty(key, value);
    JMSException e = assertThrows(JMSException.class, factory::createConnection);
    assertTrue(e.getMessage().startsWith("JMSEMC0001: The factory's " + key), e.getMessage());
    assertEquals(
        e.getMessage(),
        assertThrows(JMSRuntimeException.class, factory::createContext).getMessage());
    factory.setStringProperty(key, "");
    assertEquals(
        Settings.Transport.BINDINGS, ConnectionPlan.of(factory, null, null).settings().transport);
  }

  @Test
  void aTokenIsRefusedAndNotQuoted() {
    String message =
        assertThrows(JMSException.class, () -> factory.createConnection("", "eyJa.eyJb.c"))
            .getMessage();
    assertTrue(message.contains("token") && !message.contains("eyJ"), message);
  }

  @Test
  void credentialsInTheCallTakeThePlaceOfTheFactorys() throws JMSException {
    factory.putAll(Map.of(USERID, "ann", PASSWORD, "a"));
    assertEquals("a", ConnectionPlan.of(factory, null, null).settings().password);
    Settings settings = ConnectionPlan.of(factory, "bob", null).settings();
    assertEquals("bob", settings.user);
    assertNull(settings.password);
  }

  @Test
  void systemPropertiesOverrideOnlyWhenSwitchedOn() throws JMSException {
    try {
      System.setProperty("jmscf.XMSC_WMQ_PORT", "1999");
      assertEquals(1414, ConnectionPlan.of(factory, null, null).settings().port);
      System.setProperty(OVERRIDE_CF_FROM_PROPERTYSTORE, "true");
      assertEquals(1999, ConnectionPlan.of(factory, null, null).settings().port);
    } finally {
      System.clearProperty("jmscf.XMSC_WMQ_PORT");
      System.clearProperty(OVERRIDE_CF_FROM_PROPERTYSTORE);
    }
  }

  @Test
  void noSecretIsShown() throws Exception {
    factory.putAll(
        Map.of(
            USERID,
            "ann",
            PASSWORD,
            "hush",
            TOKEN_CLIENT_SECRET,
            "hush",
            "my.password",
            "hush",
            WMQ_CCDTURL,
            "https://u:hush@127.0.0.1/t.json?signature=hush"));
    for (String text : List.of(factory.toString(), factory.toJson(), factory.stringifyMe())) {
      assertTrue(text.contains("ann") && !text.contains("hush"), text);
    }
    String refusal = assertThrows(NamingException.class, factory::getReference).getMessage();
    assertTrue(refusal.contains(WMQ_CCDTURL) && !refusal.contains("hush"), refusal);
    factory.setCCDTURL(null);
    assertFalse(factory.getReference().toString().contains("hush"));
    assertFalse(ConnectionPlan.of(factory, null, null).properties().containsValue("hush"));
  }

  @Test
  void survivesSerialization() throws Exception {
    factory.setPort(1);
    factory.setConnTag(new byte[] {1});
    List<Object> objects =
        List.of(factory, new MQQueue("queue://QM/Q?priority=1"), new MQTopic("a/#"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(objects);
    }
    Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertEquals(objects, copy);
    assertEquals(objects.hashCode(), copy.hashCode());
    assertNotEquals(new MQConnectionFactory(), factory);
    assertNotEquals(new MQConnectionFactory(), new MQQueueConnectionFactory());
  }

  @Test
  void theFactoryFactoryKnowsBothProviders() throws JMSException {
    for (String provider : List.of("com.ibm.msg.client.wmq", "com.ibm.msg.client.jakarta.wmq")) {
      assertEquals(factory, JmsFactoryFactory.getInstance(provider).createConnectionFactory());
    }
    assertEquals(
        "JMSCC0091",
        assertThrows(JMSException.class, () -> JmsFactoryFactory.getInstance("wpm"))
            .getErrorCode());
    assertTrue(
        JmsFactoryFactory.getInstance()
            .getCapabilities()
            .getBooleanProperty(CAPABILITY_USERNAME_PASSWORD));
  }

  @Test
  void xaIsRefused() {
    for (XAConnectionFactory xa :
        List.<XAConnectionFactory>of(
            new MQXAConnectionFactory(),
            new MQXAQueueConnectionFactory(),
            new MQXATopicConnectionFactory())) {
      assertTrue(
          assertThrows(JMSException.class, xa::createXAConnection).getMessage().contains("no XA"));
      assertTrue(
          assertThrows(JMSRuntimeException.class, xa::createXAContext)
              .getMessage()
              .contains("no XA"));
    }
  }
}
