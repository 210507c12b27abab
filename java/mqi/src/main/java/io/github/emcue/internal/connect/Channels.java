package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_CD_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_CLIENT_CHANNEL_CONFLICT;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_CHANNEL_NAME;

import io.github.emcue.internal.link.ConnectException;
import java.util.List;
import java.util.Map;

/** Finds the channels that a client's settings lead to. */
final class Channels {
  /** A JMS factory has this channel until it is given another. */
  private static final String FACTORY_DEFAULT = "SYSTEM.DEF.SVRCONN";

  private Channels() {}

  static List<Channel> find(
      Settings settings, Map<String, String> environment, Configuration configuration)
      throws ConnectException {
    List<Channel> channels;
    if (settings.channelTable == null) {
      channels = List.of(define(settings, environment));
    } else if (settings.channel.isEmpty() || settings.channel.equals(FACTORY_DEFAULT)) {
      channels = ChannelTable.find(settings, configuration.connectTimeout());
    } else {
      throw new ConnectException(
          MQRC_CLIENT_CHANNEL_CONFLICT,
          "both a channel table and the channel "
              + settings.channel
              + " are set; clear one of them");
    }
    String local =
        settings.localAddress.isEmpty()
            ? environment.getOrDefault("MQ_LCLADDR", "")
            : settings.localAddress;
    for (Channel channel : channels) {
      if (channel.addresses.isEmpty()) {
        throw new ConnectException(
            MQRC_Q_MGR_NAME_ERROR,
            "channel " + channel.name + " has no host and port; give it one");
      }
      try {
        channel.localAddresses =
            channel.localAddresses.isEmpty() ? Address.parse(local) : channel.localAddresses;
      } catch (IllegalArgumentException e) {
        throw new ConnectException(MQRC_CD_ERROR, "the local address is wrong: " + e.getMessage());
      }
    }
    return channels;
  }

  private static Channel define(Settings settings, Map<String, String> environment)
      throws ConnectException {
    Channel channel = new Channel();
    channel.name = settings.channel;
    String list = settings.connectionNameList;
    if (channel.name.isEmpty() && environment.containsKey("MQSERVER")) {
      String[] parts = environment.get("MQSERVER").strip().split("/", -1);
      if (parts.length != 3 || !parts[1].equalsIgnoreCase("TCP")) {
        throw new ConnectException(
            MQRC_Q_MGR_NAME_ERROR, "MQSERVER is not of the form CHANNEL/TCP/host(port)");
      }
      channel.name = parts[0];
      list = parts[2];
    }
    if (!Channel.isName(channel.name)) {
      throw new ConnectException(
          MQRC_UNKNOWN_CHANNEL_NAME,
          "the channel is \""
              + channel.name
              + "\"; name a server-connection channel, such as DEV.APP.SVRCONN, in 1 to 20 of"
              + " A-Z a-z 0-9 . / _ %");
    }
    try {
      channel.addresses = list.isEmpty() ? hostAndPort(settings) : Address.parseRemote(list);
    } catch (IllegalArgumentException e) {
      throw new ConnectException(MQRC_CD_ERROR, "the address is wrong: " + e.getMessage());
    }
    channel.maxMessageLength = Math.max(0, settings.maxMessageLength);
    channel.heartbeat = Math.max(0, settings.heartbeat);
    channel.cipher = settings.cipherSuite.isEmpty() ? settings.cipherSpec : settings.cipherSuite;
    channel.peerName = settings.peerName;
    return channel;
  }

  /** Programs also put a port, or a whole list, in the host's name. */
  private static List<Address> hostAndPort(Settings settings) {
    return Address.parse(settings.host.isEmpty() ? "localhost" : settings.host).stream()
        .map(given -> given.port() == 0 ? Address.local(given.host(), settings.port, 0) : given)
        .map(Address::asRemote)
        .toList();
  }
}
