package io.github.emcue.tests.mqi;

import static com.ibm.mq.constants.MQConstants.APPNAME_PROPERTY;
import static com.ibm.mq.constants.MQConstants.CHANNEL_PROPERTY;
import static com.ibm.mq.constants.MQConstants.MQGMO_NO_WAIT;
import static com.ibm.mq.constants.MQConstants.MQOO_INPUT_SHARED;
import static com.ibm.mq.constants.MQConstants.MQOO_OUTPUT;
import static com.ibm.mq.constants.MQConstants.MQPMO_SYNCPOINT;
import static com.ibm.mq.constants.MQConstants.MQRC_CLIENT_CONN_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_CLIENT_EXIT_LOAD_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.MQConstants.MQRC_HCONN_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_HOBJ_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_MAX_CONNS_LIMIT_REACHED;
import static com.ibm.mq.constants.MQConstants.MQRC_SSL_CERT_STORE_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_UNKNOWN_CHANNEL_NAME;
import static com.ibm.mq.constants.MQConstants.PORT_PROPERTY;
import static com.ibm.mq.constants.MQConstants.SECURITY_EXIT_PROPERTY;
import static com.ibm.mq.constants.MQConstants.SSL_CERT_STORE_PROPERTY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQEnvironment;
import com.ibm.mq.MQException;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPoolToken;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.MQSecurityExit;
import com.ibm.mq.MQSimpleConnectionManager;
import io.github.emcue.junit.Fault;
import java.io.IOException;
import java.io.InvalidClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("JdkObsolete") // IBM's signatures take a Hashtable
class ConnectionTest extends Connected {
  /** Runs in a JVM of its own, with local bindings and a deserialization filter. */
  static final class LocalProgram {
    private LocalProgram() {}

    public static void main(String[] arguments) throws Exception {
      MQQueueManager local = new MQQueueManager("");
      MQMessage message = get(local.accessQueue("Q", MQOO_INPUT_SHARED), MQGMO_NO_WAIT);
      try {
        System.out.print(message.readObject());
      } catch (InvalidClassException e) {
        System.out.print(local.getName() + " filtered");
      }
      local.disconnect();
    }
  }

  /** Runs a program that can reach the queue manager locally, and returns what it printed. */
  private String run(String... command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(qm.environment());
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, process.waitFor(), output);
    return output;
  }

  private MQQueueManager pooled(MQSimpleConnectionManager pool, String program) throws MQException {
    Hashtable<String, Object> properties = qm.properties();
    properties.put(APPNAME_PROPERTY, program);
    return new MQQueueManager(qm.name(), properties, pool);
  }

  private List<String> connectionsOf(String program) {
    return Stream.of(qm.mqsc("DISPLAY CONN(*) APPLTAG").split("AMQ8276I"))
        .filter(each -> each.contains("APPLTAG(" + program + ")"))
        .map(each -> each.replaceAll("(?s).*?\\bCONN\\((\\w+)\\).*", "$1"))
        .toList();
  }

  @Test
  void aLocalProgramReadsObjectsUnderTheFilter() throws Exception {
    MQMessage message = new MQMessage();
    message.writeObject(new ArrayList<>(List.of(1)));
    queue.put(message);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    assertEquals(
        "QM1 filtered",
        run(
            java,
            "-Djdk.serialFilter=!java.util.ArrayList",
            "-cp",
            System.getProperty("java.class.path"),
            LocalProgram.class.getName()));
  }

  @Test
  void propertiesOverrideTheEnvironment() throws Exception {
    MQEnvironment.hostname = qm.host();
    MQEnvironment.port = qm.port();
    MQEnvironment.channel = "ABSENT";
    try {
      assertEquals(MQRC_UNKNOWN_CHANNEL_NAME, reason(() -> new MQQueueManager(qm.name())));
      MQQueueManager other =
          new MQQueueManager("", new Hashtable<>(Map.of(CHANNEL_PROPERTY, qm.channel())));
      assertEquals(qm.name(), other.getName());
      other.disconnect();
    } finally {
      MQEnvironment.hostname = "";
      MQEnvironment.port = 1414;
      MQEnvironment.channel = "";
    }
  }

  @Test
  void aChannelTableNamesTheChannel(@TempDir Path folder) throws Exception {
    String table =
        """
    {"channel": [{"name": "%s", "type": "clientConnection", "clientConnection":
      {"connection": [{"host": "%s", "port": %d}], "queueManager": "QM1"}}]}
    """
            .formatted(qm.channel(), qm.host(), qm.port());
    MQQueueManager other =
        new MQQueueManager(
            "QM1", Files.writeString(folder.resolve("ccdt.json"), table).toUri().toURL());
    other.put("Q", text("a"));
    other.disconnect();
    assertEquals(1, queue.getCurrentDepth());
  }

  @Test
  void whatIsNotDoneIsRefused() {
    MQSecurityExit exit = (parameters, channel, buffer) -> buffer;
    Map<String, Integer> reasons =
        Map.of(
            SECURITY_EXIT_PROPERTY,
            MQRC_CLIENT_EXIT_LOAD_ERROR,
            SSL_CERT_STORE_PROPERTY,
            MQRC_SSL_CERT_STORE_ERROR,
            PORT_PROPERTY,
            MQRC_CLIENT_CONN_ERROR);
    reasons.forEach(
        (key, expected) -> {
          Hashtable<String, Object> properties = qm.properties();
          properties.put(key, exit);
          assertEquals(expected, reason(() -> new MQQueueManager(qm.name(), properties)));
        });
  }

  @Test
  void closedThingsSaySo() throws Exception {
    MQQueue other = connection.accessQueue("Q", MQOO_OUTPUT);
    other.close();
    other.close();
    assertEquals(MQRC_HOBJ_ERROR, reason(() -> other.put(text("a"))));
    connection.close();
    queue.put(text("a"));
    connection.disconnect();
    assertFalse(connection.isConnected() || queue.isOpen());
    assertEquals(MQRC_HCONN_ERROR, reason(() -> queue.put(text("a"))));
  }

  @Test
  void aBreakIsReportedOnce() throws Exception {
    qm.inject(Fault.on("MQPUT").breakBefore());
    assertEquals(MQRC_CONNECTION_BROKEN, reason(() -> queue.put(text("a"))));
    assertFalse(connection.isConnected());
    queue.close();
    connection.disconnect();
  }

  @Test
  void aPoolReusesACleanConnection() throws Exception {
    MQSimpleConnectionManager pool = new MQSimpleConnectionManager();
    pool.setActive(MQSimpleConnectionManager.MODE_ACTIVE);
    pool.setMaxConnections(1);
    MQQueueManager first = pooled(pool, "pooled");
    first.accessQueue("Q", MQOO_OUTPUT).put(text("a"), putting(MQPMO_SYNCPOINT));
    assertEquals(MQRC_MAX_CONNS_LIMIT_REACHED, reason(() -> pooled(pool, "pooled")));
    first.disconnect();
    List<String> kept = connectionsOf("pooled");
    assertEquals(1, kept.size());
    assertEquals("a", textOf(get(queue, MQGMO_NO_WAIT)));
    assertEquals(1, queue.getOpenOutputCount());
    MQQueueManager second = pooled(pool, "pooled");
    assertEquals(kept, connectionsOf("pooled"));
    assertEquals(MQRC_HCONN_ERROR, reason(first::commit));
    second.disconnect();
    pooled(pool, "another").disconnect();
    assertEquals(List.of(), connectionsOf("pooled"));
    pool.setActive(MQSimpleConnectionManager.MODE_INACTIVE);
    assertEquals(List.of(), connectionsOf("another"));
  }

  @Test
  void anUnusedConnectionTimesOut() throws Exception {
    MQSimpleConnectionManager pool = new MQSimpleConnectionManager();
    pool.setActive(MQSimpleConnectionManager.MODE_ACTIVE);
    pool.setTimeout(200);
    pooled(pool, "brief").disconnect();
    Instant deadline = Instant.now().plusSeconds(30);
    while (!connectionsOf("brief").isEmpty()) {
      assertTrue(Instant.now().isBefore(deadline), "the connection is still there");
    }
  }

  @Test
  void aTokenKeepsTheDefaultPoolActive() throws Exception {
    MQPoolToken token = MQEnvironment.addConnectionPoolToken();
    try {
      pooled(null, "token").disconnect();
      assertEquals(1, connectionsOf("token").size());
    } finally {
      MQEnvironment.removeConnectionPoolToken(token);
    }
    assertEquals(List.of(), connectionsOf("token"));
  }
}
