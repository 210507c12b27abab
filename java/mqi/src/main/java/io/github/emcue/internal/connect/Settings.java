package io.github.emcue.internal.connect;

import io.github.emcue.internal.link.LinkListener;
import java.net.URL;
import javax.net.ssl.SSLSocketFactory;

/**
 * All that a program can say about how to connect. A text that is null or blank is not set. The
 * connector works on a copy, so the caller may change or reuse these afterwards.
 */
public final class Settings implements Cloneable {
  /** The way to the queue manager. */
  public enum Transport {
    BINDINGS,
    CLIENT,
    BINDINGS_THEN_CLIENT
  }

  /** A blank name means the default queue manager, or for a client any. A group begins with *. */
  public String queueManager = "";

  /** If the name allows several queue managers, the one that the first connect must reach. */
  public String groupMember = "";

  public Transport transport = Transport.BINDINGS;

  /** Blank means localhost. */
  public String host = "";

  public int port = 1414;

  /** Such as {@code a(1414),b(1415)}. It takes the place of the host and port. */
  public String connectionNameList = "";

  public String channel = "";

  /** Such as {@code host(low,high)}, where each part is optional. */
  public String localAddress = "";

  /** A JSON channel table, which takes the place of the channel, addresses and TLS names. */
  public URL channelTable;

  /** Fetches an https table. Null means the JVM's default. */
  public SSLSocketFactory channelTableSocketFactory;

  /** The user whom the client claims to be. Blank means the process's. */
  public String user = "";

  /** It is sent with the user in an MQCSP, unless it is null or empty. */
  public String password;

  /** Blank means the name of the main class. */
  public String applicationName = "";

  /** MQCNO options, among them those for reconnection. */
  public int options;

  /** In seconds. A negative number leaves it to mqclient.ini, and then means 1800. */
  public int reconnectTimeout = -1;

  /** The longest message that the client asks for, in bytes. 0 means the channel's own limit. */
  public int maxMessageLength;

  /** The heartbeat interval that the client asks for, in seconds. */
  public int heartbeat = 1;

  /** A JSSE cipher suite, in IBM's spelling or Oracle's, or a form such as *TLS12ORHIGHER. */
  public String cipherSuite = "";

  /** An MQ CipherSpec, which serves if there is no cipher suite. */
  public String cipherSpec = "";

  /** Null means the JVM's default, which follows the javax.net.ssl properties. */
  public SSLSocketFactory socketFactory;

  /** An SSLPEER pattern that the queue manager's certificate must match. */
  public String peerName = "";

  public boolean fipsRequired;

  /** An MQ_CERT_VAL_POLICY constant. */
  public int certificateValidationPolicy;

  /** What all the links of one JMS connection share: 24 random bytes, or else null. */
  public byte[] family;

  public String clientID = "";

  /** Keeps injected faults away from the connection. */
  public boolean tool;

  /** Hears of reconnection and of the link's end. It may be null. */
  public LinkListener listener;

  /** Returns a copy, which shares the factories and the listener. */
  public Settings copy() {
    try {
      return (Settings) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns a copy whose texts are neither null nor padded. Every byte of a client id counts. */
  Settings tidied() {
    Settings tidy = copy();
    tidy.queueManager = tidy(queueManager);
    tidy.host = tidy(host);
    tidy.connectionNameList = tidy(connectionNameList);
    tidy.channel = tidy(channel);
    tidy.localAddress = tidy(localAddress);
    tidy.user = tidy(user);
    tidy.applicationName = tidy(applicationName);
    tidy.cipherSuite = tidy(cipherSuite);
    tidy.cipherSpec = tidy(cipherSpec);
    tidy.peerName = tidy(peerName);
    tidy.clientID = clientID == null ? "" : clientID;
    return tidy;
  }

  private static String tidy(String text) {
    return text == null ? "" : text.strip();
  }
}
