package io.github.emcue.tests.connect;

import static io.github.emcue.tests.connect.Client.assertRefused;
import static io.github.emcue.tests.connect.Client.reached;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.junit.QueueManager;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RoutesTest {
  @RegisterExtension
  static final QueueManager QM =
      QueueManager.builder()
          .user("ann", "s3cret pw")
          .mqsc(
              """
              SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('127.0.0.1') USERSRC(CHANNEL)
              DEFINE CHANNEL(USERS) CHLTYPE(SVRCONN)
              SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('ann') AUTHADD(CONNECT)
              """)
          .build();

  @RegisterExtension static final QueueManager OTHER = QueueManager.builder().name("QM2").build();

  @TempDir Path folder;

  /** Holds a port on which nothing listens. */
  private static Socket deadPort() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return socket;
  }

  @Test
  void bindingsFindTheDefaultOrNamedQueueManager() throws Exception {
    Settings settings = new Settings();
    assertEquals("QM1", reached(settings, QM.environment()));
    settings.queueManager = "QM1   ";
    assertEquals("QM1", reached(settings, QM.environment()));
    settings.queueManager = "qm1";
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "case-sensitive", settings, QM.environment());
    settings.queueManager = "../QM1";
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "no queue manager", settings, QM.environment());
  }

  @Test
  void bindingsExplainWhatIsMissing() throws Exception {
    Map<String, String> empty = Map.of("EMCUE_DATA", folder.toString());
    Settings settings = new Settings();
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "emcue run", settings, empty);
    Files.createDirectories(folder.resolve("qmgrs/!A&B"));
    settings.queueManager = ".A/B";
    assertRefused(CMQC.MQRC_Q_MGR_NOT_AVAILABLE, "strmqm .A/B", settings, empty);
  }

  @Test
  void bindingsFindAHomeFolderThatIsTooDeepForASocketAddress() throws Exception {
    Path home = folder.resolve("deep".repeat(40));
    Path state = Files.createDirectories(home.resolve(".local/state"));
    Path data =
        Files.createSymbolicLink(
            state.resolve("emcue"), Path.of(QM.environment().get("EMCUE_DATA")));
    var environment = Map.of("EMCUE_DATA", "", "XDG_STATE_HOME", "", "HOME", home.toString());
    assertEquals("QM1", reached(new Settings(), environment));
    Files.delete(data);
  }

  @Test
  void bindingsThenClientPrefersTheLocalQueueManager() throws Exception {
    Settings settings = Client.settings(OTHER);
    settings.transport = Settings.Transport.BINDINGS_THEN_CLIENT;
    assertEquals("QM1", reached(settings, QM.environment()));
    settings.queueManager = "QM2";
    assertEquals("QM2", reached(settings, QM.environment()));
    settings.queueManager = "QM3";
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "tried first", settings, QM.environment());
  }

  @Test
  void onlyAClientWithNoChannelFollowsMqserver() throws Exception {
    Settings settings = Client.settings(OTHER);
    assertEquals("QM2", reached(settings, QM.environment()));
    settings.channel = null;
    assertEquals("QM1", reached(settings, QM.environment()));
    assertRefused(
        CMQC.MQRC_UNKNOWN_CHANNEL_NAME, "DEV.APP.SVRCONN", settings, Map.of("MQSERVER", ""));
  }

  @Test
  void aListIsTriedUntilTheNamedQueueManagerAnswers() throws Exception {
    try (Socket dead = deadPort();
        ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Settings settings = Client.settings(QM);
      settings.channel = "DEV.APP.SVRCONN";
      settings.connectionNameList =
          "localhost(%d), %s ,%s,"
              .formatted(dead.getLocalPort(), OTHER.connectionName(), QM.connectionName());
      settings.queueManager = "*ANY";
      assertEquals("QM2", reached(settings, Map.of()));
      settings.queueManager = "QM3";
      assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "nothing listens", settings);
      settings.queueManager = "QM1";
      settings.connectionNameList =
          "localhost(" + silent.getLocalPort() + ")," + settings.connectionNameList;
      assertEquals("QM1", reached(settings, Map.of()));
    }
  }

  @Test
  void aWrongAddressOrChannelIsExplained() throws Exception {
    Settings settings = Client.settings(QM);
    settings.channel = "NO.SUCH";
    assertRefused(CMQC.MQRC_UNKNOWN_CHANNEL_NAME, "NO.SUCH", settings);
    try (Socket dead = deadPort()) {
      settings.port = dead.getLocalPort();
      var refusal = assertRefused(CMQC.MQRC_HOST_NOT_AVAILABLE, "START LISTENER", settings);
      assertEquals(java.net.ConnectException.class, refusal.getCause().getClass());
    }
    settings.host = "localhost:1414";
    assertRefused(CMQC.MQRC_CD_ERROR, "a port goes in brackets", settings);
  }

  @Test
  void aLocalAddressIsBound() throws Exception {
    Settings settings = Client.settings(QM);
    settings.localAddress = "127.0.0.1(" + QM.port() + ")";
    assertRefused(CMQC.MQRC_HOST_NOT_AVAILABLE, "no local address", settings);
    settings.localAddress += ",127.0.0.1";
    assertEquals("QM1", reached(settings, Map.of()));
  }

  @Test
  void aPasswordIsCheckedAndNeitherKeptNorShown() throws Exception {
    Settings settings = Client.settings(QM);
    settings.channel = "USERS";
    settings.user = "ann";
    settings.password = "s3cret pw";
    settings.applicationName = "billing";
    try (Client client = Client.connect(settings)) {
      assertNull(client.link().connection().credentials);
      String status = QM.mqsc("DISPLAY CONN(*) WHERE(APPLTAG EQ 'billing') USERID");
      assertTrue(status.contains("USERID(ann)"), status);
    }
    settings.password = "wr0ng pw";
    settings.connectionNameList = QM.connectionName() + "," + OTHER.connectionName();
    var refusal = assertRefused(CMQC.MQRC_NOT_AUTHORIZED, "USERS", settings);
    assertFalse(refusal.toString().contains("wr0ng"), refusal.toString());
  }

  @Test
  void anMQQueueManagerTakesAPasswordFromItsProperties() throws Exception {
    var properties = QM.properties();
    properties.put(CMQC.CHANNEL_PROPERTY, "USERS");
    properties.put(CMQC.USER_ID_PROPERTY, "ann");
    properties.put(CMQC.PASSWORD_PROPERTY, "s3cret pw");
    MQQueueManager connection = new MQQueueManager("QM1", properties);
    assertTrue(connection.isConnected());
    connection.disconnect();

    properties.put(CMQC.PASSWORD_PROPERTY, "wr0ng pw");
    var refusal = assertThrows(MQException.class, () -> new MQQueueManager("QM1", properties));
    assertEquals(CMQC.MQRC_NOT_AUTHORIZED, refusal.reasonCode);
  }

  private static String entry(String group, QueueManager qm, String channel, String more) {
    return """
        {"name": "%s", "type": "clientConnection", %s
         "clientConnection": {"queueManager": "%s", "connection": [{"host": "%s", "port": %d}]}}
        """
        .formatted(channel, more, group, qm.host(), qm.port());
  }

  private Settings table(String queueManager, String... entries) throws IOException {
    Path file = folder.resolve("my table.json");
    Files.writeString(file, "{\"channel\": [" + String.join(",", entries) + "]}");
    Settings settings = new Settings();
    settings.transport = Settings.Transport.CLIENT;
    settings.queueManager = queueManager;
    settings.channelTable = file.toUri().toURL();
    return settings;
  }

  @Test
  void aTableLeadsToAQueueManagerOrAGroup() throws Exception {
    String exit = "\"exits\": {\"security\": {\"name\": \"x(y)\"}},";
    String[] entries = {
      entry("QM1", QM, QM.channel(), ""),
      entry("G", QM, QM.channel(), ""),
      entry("G", OTHER, "DEV.APP.SVRCONN", ""),
      entry("G", QM, "A.WITH.EXIT", exit),
      entry("EXIT", QM, QM.channel(), exit)
    };
    assertEquals("QM1", reached(table("QM1", entries), Map.of()));
    assertEquals("QM2", reached(table("*G", entries), Map.of()));
    assertRefused(CMQC.MQRC_Q_MGR_NOT_AVAILABLE, "DEV.APP.SVRCONN", table("G", entries));
    assertRefused(CMQC.MQRC_CHANNEL_CONFIG_ERROR, "no channel exits", table("*EXIT", entries));
    Settings both = table("QM1", entries);
    both.channel = "DEV.APP.SVRCONN";
    assertRefused(CMQC.MQRC_CLIENT_CHANNEL_CONFLICT, "clear one", both);
  }
}
