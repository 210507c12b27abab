package io.github.emcue.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.CMQXC;
import com.sun.net.httpserver.HttpServer;
import io.github.emcue.internal.link.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChannelTableTest {
  private static final String TABLE =
      """
      {"comment": "on TLS", "channel": [{
        "name": "APP.1", "Type": "clientConnection",
        "general": {"description": "café, ] \\" ,}", "maximumMessageLength": 1000},
        "clientConnection": {"queueManager": "QM1",
          "connection": [{"host": "a", "port": 1415}, {"host": "::1"},]},
        "connectionManagement": {"clientWeight": 5, "affinity": "none", "heartInterval": 7,
          "defaultReconnect": "queueManager", "localAddress": [{"portRange": {"low": 2, "high": 3}}]},
        "transmissionSecurity": {"cipherSpecification": "ANY", "certificatePeerName": "CN=qm",},
      }]}
      """;

  @TempDir Path folder;

  private static List<Channel> find(URI location) throws Exception {
    Settings settings = new Settings();
    settings.queueManager = "QM1";
    settings.channelTable = location.toURL();
    return ChannelTable.find(settings, Duration.ofSeconds(30));
  }

  private List<Channel> find(byte[] table) throws Exception {
    return find(Files.write(folder.resolve("ccdt.json"), table).toUri());
  }

  private void assertRefused(int reason, String explanation, byte[] table) {
    var refusal = assertThrows(ConnectException.class, () -> find(table));
    assertEquals(reason, refusal.result().reason());
    assertTrue(refusal.getMessage().contains(explanation), refusal.getMessage());
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "windows-1252,false"})
  void aTableIsReadHoweverItWasSaved(String charset, boolean marked) throws Exception {
    String text = (marked ? "\uFEFF" : "") + TABLE.replace("\n", "\r\n");
    Channel channel = find(text.getBytes(charset)).get(0);
    assertEquals("[a(1415), ::1(1414)]", channel.addresses.toString());
    assertEquals(List.of(new Address("", 2, 3)), channel.localAddresses);
    assertEquals(
        List.of("APP.1", "ANY", "CN=qm"), List.of(channel.name, channel.cipher, channel.peerName));
    assertEquals(
        List.of(1000, 5, 7, CMQXC.MQRCN_Q_MGR),
        List.of(
            channel.maxMessageLength, channel.weight, channel.heartbeat, channel.defaultReconnect));
    assertFalse(channel.preferred);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1415                 | "1415"              | $.channel[0].clientConnection.connection[0].port must be
          1415                 | 65536               | from 0 to 65535
          "a"                  | "a:1"               | a port goes in brackets
          "none"               | "some"              | one of preferred, none
          transmissionSecurity | transmisionSecurity | may be meant for TLS
          "QM1"                | "qm1"               | it has ["qm1"]
          APP.1                | APP 1               | "name" of 1 to 20
          "general":           | general:            | not JSON, at line 3
          }]}$                 | }]}{}               | not JSON, at line 9
          """)
  void aMistakeIsNamed(String right, String wrong, String explanation) {
    String table = TABLE.replaceFirst(right.replace("]", "\\]").replace("}", "\\}"), wrong);
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, explanation, table.getBytes(UTF_8));
  }

  @Test
  void whatIsNoTableIsRefused() throws Exception {
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "runmqsc -n", "AMQR\0\0\1".getBytes(UTF_8));
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "not JSON", new byte[0]);
    assertRefused(CMQC.MQRC_Q_MGR_NAME_ERROR, "not JSON", "[".repeat(1 << 20).getBytes(UTF_8));
    assertRefused(
        CMQC.MQRC_Q_MGR_NAME_ERROR, "not JSON", ("\"" + "\\\"".repeat(1 << 20)).getBytes(UTF_8));
    assertRefused(
        CMQC.MQRC_Q_MGR_NAME_ERROR,
        "save the table",
        TABLE.replace("CN=qm", "CN=é").getBytes("windows-1252"));
    assertRefused(CMQC.MQRC_CLIENT_CONN_ERROR, "byte-order mark", TABLE.getBytes(UTF_16LE));
    assertRefused(
        CMQC.MQRC_CLIENT_CONN_ERROR, "longer than", (TABLE + " ".repeat(8 << 20)).getBytes(UTF_8));
  }

  @Test
  void aDownloadSendsItsPasswordAndNeverShowsIt() throws Exception {
    String expected = "Basic " + Base64.getEncoder().encodeToString("ann:s@cr+t".getBytes(UTF_8));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/table",
        exchange -> {
          boolean known = expected.equals(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(known ? 200 : 403, 0);
          exchange.getResponseBody().write(TABLE.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      String place = "@localhost:" + server.getAddress().getPort() + "/table";
      assertEquals("APP.1", find(URI.create("http://ann:s%40cr+t" + place)).get(0).name);
      var refusal =
          assertThrows(ConnectException.class, () -> find(URI.create("http://ann:wr0ng" + place)));
      assertTrue(refusal.getMessage().contains("403"), refusal.getMessage());
      assertFalse(refusal.getMessage().contains("wr0ng"), refusal.getMessage());
    } finally {
      server.stop(0);
    }
  }

  private static List<Channel> weighted(String group, int... weights) {
    List<Channel> channels = new ArrayList<>();
    for (int weight : weights) {
      Channel channel = new Channel();
      channel.name = group + channels.size();
      channel.weight = weight;
      channels.add(channel);
    }
    return channels;
  }

  @Test
  void aGroupIsDrawnByWeightAfterTheChannelsThatHaveNone() {
    List<Channel> channels = weighted("DRAWN", 10, 30, 0);
    Random random = new Random(1);
    List<List<Channel>> orders =
        IntStream.range(0, 2000).mapToObj(i -> ChannelOrder.draw(channels, random)).toList();
    assertTrue(orders.stream().allMatch(order -> order.get(0).weight == 0));
    assertEquals(
        1500.0, (double) orders.stream().filter(order -> order.get(1).weight == 30).count(), 80);
  }

  @Test
  void aPreferredOrderLastsUntilItsFirstChannelFails() {
    List<Channel> channels = weighted("PREFERRED", 1, 1, 1, 1, 1, 1);
    List<Channel> order = new ArrayList<>(ChannelOrder.draw(channels));
    assertEquals(order, ChannelOrder.draw(channels));
    ChannelOrder.demote(order.get(0));
    order.add(order.remove(0));
    assertEquals(order, ChannelOrder.draw(channels));
  }
}
