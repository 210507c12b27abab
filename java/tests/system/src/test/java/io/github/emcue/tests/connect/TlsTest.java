package io.github.emcue.tests.connect;

import static io.github.emcue.tests.connect.Client.assertReason;
import static io.github.emcue.tests.connect.Client.assertRefused;
import static io.github.emcue.tests.connect.Client.reached;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.junit.QueueManager;
import jakarta.jms.JMSException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
  private static final String PASSWORD = "changeit";
  private static final String SNI = "com.ibm.mq.cfg.SSL.outboundSNI";
  private static final String KEYS = "javax.net.ssl.keyStore";
  private static final String TRUST = "javax.net.ssl.trustStore";

  @RegisterExtension static final QueueManager QM = QueueManager.builder().build();
  @TempDir static Path folder;

  private static SSLSocketFactory withCertificate;
  private static SSLSocketFactory anonymous;

  @BeforeAll
  static void makeStores() throws Exception {
    List<Process> making =
        List.of(
            keytool("qm", "RSA", "CN=qm1,OU=Small,OU=Large,O=Acme\\, Inc"),
            keytool("curve", "EC", "CN=curve"),
            keytool("app", "EC", "CN=app"));
    for (Process process : making) {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertEquals(0, process.waitFor(), output);
    }
    store("server", List.of("qm", "curve"), List.of("app"));
    KeyStore trusted = store("trust", List.of(), List.of("qm", "curve"));
    withCertificate = context(load("app"), trusted).getSocketFactory();
    anonymous = context(trusted, trusted).getSocketFactory();
    QM.mqsc(
        """
        ALTER QMGR SSLKEYR('%s') KEYRPWD('%s') CERTLABL('qm')
        SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('127.0.0.1') USERSRC(CHANNEL)
        DEFINE CHANNEL(MUTUAL) CHLTYPE(SVRCONN) SSLCIPH(ANY) SSLPEER('CN=app') MCAUSER('test')
        DEFINE CHANNEL('Own.Label') CHLTYPE(SVRCONN) SSLCIPH(ANY) CERTLABL('curve') MCAUSER('test')
        DEFINE CHANNEL(ONE.SPEC) CHLTYPE(SVRCONN) SSLCIPH(ANY) SSLCAUTH(OPTIONAL) MCAUSER('test')
        """
            .formatted(folder.resolve("server"), PASSWORD));
  }

  private static Process keytool(String alias, String algorithm, String name) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-alias", alias));
    command.addAll(List.of("-keyalg", algorithm, "-dname", name, "-storepass", PASSWORD));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1"));
    command.addAll(List.of("-keystore", folder.resolve(alias + ".p12").toString()));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  private static KeyStore load(String name) throws Exception {
    return KeyStore.getInstance(folder.resolve(name + ".p12").toFile(), PASSWORD.toCharArray());
  }

  private static KeyStore store(String name, List<String> keys, List<String> trusted)
      throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    var protection = new KeyStore.PasswordProtection(PASSWORD.toCharArray());
    for (String alias : keys) {
      store.setEntry(alias, load(alias).getEntry(alias, protection), protection);
    }
    for (String alias : trusted) {
      store.setCertificateEntry(alias, load(alias).getCertificate(alias));
    }
    try (OutputStream out = Files.newOutputStream(folder.resolve(name + ".p12"))) {
      store.store(out, PASSWORD.toCharArray());
    }
    return store;
  }

  private static SSLContext context(KeyStore keys, KeyStore trusted) throws Exception {
    KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    own.init(keys, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  private static Settings settings(String channel, SSLSocketFactory factory) {
    Settings settings = Client.settings(QM);
    settings.channel = channel;
    settings.cipherSuite = "*TLS12ORHIGHER";
    settings.socketFactory = factory;
    return settings;
  }

  @AfterEach
  void clearProperties() {
    List.of(SNI, KEYS, KEYS + "Password", TRUST, TRUST + "Password").forEach(System::clearProperty);
  }

  @ParameterizedTest
  @CsvSource({
    "ANY_TLS12, *TLS12, *TLS13",
    "ANY_TLS13, *ANY, *TLS12",
    "TLS_AES_256_GCM_SHA384, TLS_AES_256_GCM_SHA384, TLS_AES_128_GCM_SHA256",
    "ECDHE_RSA_AES_128_GCM_SHA256, SSL_ECDHE_RSA_WITH_AES_128_GCM_SHA256, *TLS13ORHIGHER",
    "ECDHE_RSA_AES_128_CBC_SHA256, ECDHE_RSA_AES_128_CBC_SHA256, ECDHE_RSA_AES_128_GCM_SHA256",
    "TLS_RSA_WITH_AES_256_CBC_SHA256, SSL_RSA_WITH_AES_256_CBC_SHA256, TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"
  })
  void theCipherSuiteMustMatchTheChannel(String spec, String right, String wrong) throws Exception {
    QM.mqsc("ALTER CHANNEL(ONE.SPEC) CHLTYPE(SVRCONN) SSLCIPH(" + spec + ")");
    Settings settings = settings("ONE.SPEC", anonymous);
    settings.cipherSuite = right;
    assertEquals("QM1", reached(settings, Map.of()));
    settings.cipherSuite = wrong;
    assertRefused(CMQC.MQRC_SSL_INITIALIZATION_ERROR, spec, settings);
  }

  @Test
  void longMessagesAndInterruptsPassThroughTls() throws Exception {
    try (Client client = Client.connect(settings("MUTUAL", withCertificate))) {
      int queue = client.open("DEV.QUEUE.1");
      Thread.currentThread().interrupt();
      var get = Client.get(queue, CMQC.MQGMO_WAIT);
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, client.link().call(get, new Cancellation()));
      String text = "0123456789".repeat(100_000);
      client.succeed(Client.put(queue, text, 0));
      assertEquals(List.of(text), client.drain(queue));
      assertTrue(Thread.interrupted());
    }
  }

  @Test
  @SuppressWarnings("JdkObsolete") // IBM's signature takes a Hashtable
  void anMQQueueManagerTakesTlsFromItsProperties() throws Exception {
    Hashtable<String, Object> properties = new Hashtable<>();
    properties.put(CMQC.HOST_NAME_PROPERTY, QM.host());
    properties.put(CMQC.PORT_PROPERTY, QM.port());
    properties.put(CMQC.CHANNEL_PROPERTY, "MUTUAL");
    properties.put(CMQC.SSL_CIPHER_SUITE_PROPERTY, "*TLS12ORHIGHER");
    properties.put(CMQC.SSL_SOCKET_FACTORY_PROPERTY, withCertificate);
    properties.put(CMQC.SSL_PEER_NAME_PROPERTY, "CN=qm1");
    MQQueueManager connection = new MQQueueManager("QM1", properties);
    assertTrue(connection.isConnected());
    connection.disconnect();

    properties.put(CMQC.SSL_PEER_NAME_PROPERTY, "CN=another");
    var refusal = assertThrows(MQException.class, () -> new MQQueueManager("QM1", properties));
    assertEquals(CMQC.MQRC_SSL_PEER_NAME_MISMATCH, refusal.reasonCode);
  }

  @Test
  void theSystemPropertiesNameTheStores() throws Exception {
    Settings settings = settings("MUTUAL", null);
    var untrusted = assertRefused(CMQC.MQRC_JSSE_ERROR, "is not trusted", settings);
    assertInstanceOf(SSLHandshakeException.class, untrusted.getCause());

    System.setProperty(TRUST, folder.resolve("missing.p12").toString());
    assertRefused(CMQC.MQRC_JSSE_ERROR, "missing.p12", settings);
    System.setProperty(TRUST, folder.resolve("trust.p12").toString());
    assertRefused(CMQC.MQRC_JSSE_ERROR, "trustStorePassword", settings);
    System.setProperty(TRUST + "Password", PASSWORD);
    assertRefused(CMQC.MQRC_SSL_INITIALIZATION_ERROR, "certificate", settings);

    System.setProperty(KEYS, folder.resolve("app.p12").toString());
    System.setProperty(KEYS + "Password", "wrong");
    assertRefused(CMQC.MQRC_JSSE_ERROR, "keyStorePassword", settings);
    System.setProperty(KEYS + "Password", PASSWORD);
    assertEquals("QM1", reached(settings, Map.of()));

    System.clearProperty(TRUST);
    assertRefused(CMQC.MQRC_JSSE_ERROR, "is not trusted", settings);
    settings.certificateValidationPolicy = CMQC.MQ_CERT_VAL_POLICY_NONE;
    assertEquals("QM1", reached(settings, Map.of()));
  }

  @Test
  void thePeerNameIsChecked() throws Exception {
    Settings settings = settings("MUTUAL", withCertificate);
    settings.peerName = "CN=QM*, OU=Large, OU=Small, O=\"Acme, Inc\"";
    assertEquals("QM1", reached(settings, Map.of()));
    settings.peerName = "CN=qm2";
    assertRefused(CMQC.MQRC_SSL_PEER_NAME_MISMATCH, "CN=qm1", settings);
  }

  @Test
  void theServerNameChoosesTheChannelsCertificate() throws Exception {
    Settings settings = settings("Own.Label", withCertificate);
    settings.peerName = "CN=curve";
    assertEquals("QM1", reached(settings, Map.of()));
    System.setProperty(SNI, "HOSTNAME");
    assertRefused(CMQC.MQRC_SSL_PEER_NAME_MISMATCH, "CN=qm1", settings);
  }

  @Test
  void bothOfIbmsApisPassTheirSettingsOn() throws Exception {
    MQConnectionFactory factory = QM.connectionFactory(MQConnectionFactory.class);
    factory.setChannel("MUTUAL");
    factory.setSSLCipherSuite("TLS_AES_128_GCM_SHA256");
    factory.setSSLSocketFactory(withCertificate);
    factory.createConnection().close();
    factory.setSSLPeerName("CN=other");
    var mismatch = assertThrows(JMSException.class, factory::createConnection).getLinkedException();
    assertEquals(CMQC.MQRC_SSL_PEER_NAME_MISMATCH, ((MQException) mismatch).getReason());

    var properties = QM.properties();
    properties.put(CMQC.CHANNEL_PROPERTY, "MUTUAL");
    properties.put(CMQC.SSL_CIPHER_SUITE_PROPERTY, "*TLS13");
    var untrusted = assertThrows(MQException.class, () -> new MQQueueManager("QM1", properties));
    assertInstanceOf(SSLHandshakeException.class, untrusted.getCause().getCause());
    properties.put(CMQC.SSL_SOCKET_FACTORY_PROPERTY, withCertificate);
    new MQQueueManager("QM1", properties).disconnect();
    properties.put(CMQC.TRANSPORT_PROPERTY, CMQC.TRANSPORT_MQSERIES_BINDINGS);
    var local = assertThrows(MQException.class, () -> new MQQueueManager("QM1", properties));
    assertEquals(CMQC.MQRC_SSL_NOT_ALLOWED, local.getReason());
  }

  @Test
  void aTableComesOverHttpsAndNamesTheCipherSpec() throws Exception {
    String table =
        """
        {"channel": [{"name": "MUTUAL", "type": "clientConnection",
          "clientConnection": {"connection": [{"host": "127.0.0.1", "port": %d}]},
          "transmissionSecurity": {"cipherSpecification": "ANY_TLS13", "certificatePeerName": "CN=qm1"}}]}
        """
            .formatted(QM.port());
    HttpsServer web =
        HttpsServer.create(new InetSocketAddress(InetAddress.getByName(QM.host()), 0), 0);
    web.setHttpsConfigurator(new HttpsConfigurator(context(load("curve"), load("trust"))));
    web.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(table.getBytes(UTF_8));
          exchange.close();
        });
    web.start();
    try {
      Settings settings = settings("", withCertificate);
      settings.cipherSuite = "";
      settings.channelTable = URI.create("https://127.0.0.1:" + web.getAddress().getPort()).toURL();
      assertRefused(CMQC.MQRC_CLIENT_CONN_ERROR, "SSLHandshakeException", settings);
      settings.channelTableSocketFactory = anonymous;
      assertEquals("QM1", reached(settings, Map.of()));
    } finally {
      web.stop(0);
    }
  }

  @Test
  void whatCannotBeDoneIsRefused() {
    Settings settings = settings("MUTUAL", withCertificate);
    settings.fipsRequired = true;
    assertRefused(CMQC.MQRC_SSL_INITIALIZATION_ERROR, "FIPS", settings);
    settings.fipsRequired = false;
    settings.cipherSuite = "SSL_RSA_WITH_3DES_EDE_CBC_SHA";
    assertRefused(CMQC.MQRC_UNSUPPORTED_CIPHER_SUITE, "*TLS12ORHIGHER", settings);
    settings.cipherSuite = "";
    assertRefused(CMQC.MQRC_SSL_INITIALIZATION_ERROR, "MUTUAL", settings);
  }
}
