package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQXC.MQRCN_NO;

import java.util.List;

/** A client-connection channel, from a program's settings or a table. */
final class Channel {
  String name = "";
  String queueManager = "";
  List<Address> addresses = List.of();
  List<Address> localAddresses = List.of();
  int maxMessageLength;
  int heartbeat;
  int sharedConversations = 10;
  int weight;
  boolean preferred = true;

  /** An MQRCN constant. */
  int defaultReconnect = MQRCN_NO;

  /** A CipherSpec or a cipher suite. It is empty for a channel without TLS. */
  String cipher = "";

  String peerName = "";

  /** The name of an exit, which makes the channel unusable. */
  String exit = "";

  static boolean isName(String name) {
    return name.matches("[\\w./%]{1,20}");
  }
}
