package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_CLIENT_CONN_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NAME_ERROR;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.protocol.Protocol;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a client channel definition table in JSON. */
final class ChannelTable {
  static final String BINARY_MARK = "AMQR";

  private static final int MAX_BYTES = 8 << 20;
  private static final int MAX_CHANNELS = 10_000;
  private static final int MAX_EXITS = 100;
  private static final int MAX_WEIGHT = 99;
  private static final int MAX_HEARTBEAT = 999_999;
  private static final int MAX_CONVERSATIONS = 999_999_999;
  private static final int DEFAULT_HEARTBEAT = 300;
  private static final int DEFAULT_MESSAGE_LENGTH = 4 << 20;
  private static final int NAMES_SHOWN = 20;

  /** A comma ends an object or a list in IBM's own example of a table. */
  private static final Pattern STRING_OR_LAST_COMMA =
      Pattern.compile("(\"(?:[^\"\\\\]|\\\\.)*+\"?)|,(?=\\s*+[}\\]])");

  private ChannelTable() {}

  /** Returns the channels to the queue manager or group that the settings name, in name order. */
  static List<Channel> find(Settings settings, Duration timeout) throws ConnectException {
    String table = "the channel table " + Download.show(settings.channelTable);
    List<Channel> all;
    try {
      all =
          parse(
              Download.text(
                  settings.channelTable, MAX_BYTES, timeout, settings.channelTableSocketFactory));
    } catch (IOException e) {
      throw new ConnectException(MQRC_CLIENT_CONN_ERROR, table + " cannot be read: " + e, e);
    } catch (IllegalArgumentException e) {
      throw new ConnectException(MQRC_Q_MGR_NAME_ERROR, table + ": " + e.getMessage(), e);
    }
    String name = settings.queueManager.replaceFirst("^\\*", "");
    List<Channel> found =
        all.stream()
            .filter(channel -> channel.queueManager.equals(name))
            .sorted(Comparator.comparing(channel -> channel.name))
            .toList();
    if (found.isEmpty()) {
      List<String> names =
          all.stream().map(c -> '"' + c.queueManager + '"').distinct().limit(NAMES_SHOWN).toList();
      throw new ConnectException(
          MQRC_Q_MGR_NAME_ERROR,
          "%s has no channel whose queueManager is \"%s\"; names are case-sensitive, and it has %s"
              .formatted(table, name, names));
    }
    return found;
  }

  private static List<Channel> parse(String text) {
    if (text.startsWith(BINARY_MARK)) {
      throw new IllegalArgumentException(
          "this is a binary table, and emcue reads only JSON ones; list it with DISPLAY CHANNEL(*)"
              + " ALL in IBM's runmqsc -n, and define the channels again with emcue's runmqsc -n");
    }
    JsonElement root;
    String strict = STRING_OR_LAST_COMMA.matcher(text).replaceAll("$1");
    try (JsonReader reader = new JsonReader(new StringReader(strict))) {
      root = new Gson().getAdapter(JsonElement.class).read(reader);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new IllegalArgumentException("text follows the table's last bracket");
      }
    } catch (IOException e) {
      // Gson's own advice is for programmers, so only the place is kept.
      String place = e.getMessage().replaceFirst("(?s).*(line \\d+ column \\d+).*", "$1");
      throw new IllegalArgumentException("this is not JSON, at " + place, e);
    }
    return new TableObject("$", root)
        .list("channel", MAX_CHANNELS, "transmissionSecurity").stream()
            .map(ChannelTable::channel)
            .toList();
  }

  private static Channel channel(TableObject entry) {
    Channel channel = new Channel();
    channel.name = entry.text("name");
    if (!Channel.isName(channel.name) || !entry.text("type").equalsIgnoreCase("clientConnection")) {
      throw entry.wrong(
          "needs \"type\": \"clientConnection\", and a \"name\" of 1 to 20 of A-Z a-z 0-9 . / _ %");
    }
    TableObject client = entry.object("clientConnection");
    channel.queueManager = client.text("queueManager");
    channel.addresses = addresses(client, "connection", true);
    channel.maxMessageLength =
        entry
            .object("general")
            .number("maximumMessageLength", Protocol.MAX_MESSAGE_LENGTH, DEFAULT_MESSAGE_LENGTH);

    TableObject management = entry.object("connectionManagement");
    channel.preferred = management.choice("affinity", "preferred", "none") == 0;
    channel.weight = management.number("clientWeight", MAX_WEIGHT, 0);
    // The words are in the order of the MQRCN constants.
    channel.defaultReconnect =
        management.choice("defaultReconnect", "no", "yes", "queueManager", "disabled");
    channel.sharedConversations =
        management.number("sharingConversations", MAX_CONVERSATIONS, channel.sharedConversations);
    channel.localAddresses = addresses(management, "localAddress", false);
    // IBM's manual spells this in two ways.
    int heartbeat = management.number("heartInterval", MAX_HEARTBEAT, DEFAULT_HEARTBEAT);
    channel.heartbeat = management.number("heartbeatInterval", MAX_HEARTBEAT, heartbeat);

    TableObject security =
        entry.object(
            "transmissionSecurity",
            "cipherSpecification",
            "certificatePeerName",
            "certificateLabel",
            "requirePartnerCertificate");
    channel.cipher = security.text("cipherSpecification");
    channel.peerName = security.text("certificatePeerName");
    channel.exit = firstExit(entry.object("exits", "security"));
    return channel;
  }

  private static String firstExit(TableObject exits) {
    List<TableObject> all = new ArrayList<>(List.of(exits.object("security")));
    all.addAll(exits.list("send", MAX_EXITS));
    all.addAll(exits.list("receive", MAX_EXITS));
    return all.stream()
        .map(exit -> exit.text("name"))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse("");
  }

  private static List<Address> addresses(TableObject parent, String key, boolean remote) {
    List<Address> addresses = new ArrayList<>();
    for (TableObject entry : parent.list(key, Address.MAX_LIST)) {
      TableObject range = entry.object("portRange");
      String host = entry.text("host");
      int low = range.number("low", Address.MAX_PORT, entry.number("port", Address.MAX_PORT, 0));
      int high = range.number("high", Address.MAX_PORT, 0);
      try {
        // A host may hold its port too, as in a CONNAME.
        List<Address> written =
            low == 0 ? Address.parse(host) : List.of(Address.local(host, low, high));
        written.forEach(address -> addresses.add(remote ? address.asRemote() : address));
      } catch (IllegalArgumentException e) {
        throw entry.wrong("is wrong: " + e.getMessage());
      }
    }
    return addresses;
  }
}
