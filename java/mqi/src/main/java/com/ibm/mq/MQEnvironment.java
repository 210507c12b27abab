package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import java.io.OutputStream;
import java.net.URL;
import java.util.Collection;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The settings with which each new {@link MQQueueManager} starts, for the whole JVM. */
@SuppressWarnings({"rawtypes", "JdkObsolete"}) // the fields have the types that IBM's have
public class MQEnvironment {
  /** Its last word is the level of the MQI that this client has. */
  public static final String version_notice = "emcue classes for Java, for IBM MQ level 9.4.5.0";

  /** A blank host means a queue manager on this machine, unless the transport says otherwise. */
  public static String hostname = "";

  public static int port = 1414;
  public static String channel = "";
  public static String userID = "";
  public static String password = "";
  public static String localAddressSetting = "";
  public static URL ccdtUrlProperty;
  public static int connOptions = CMQC.MQCNO_NONE;
  public static String sslCipherSuite;
  public static String sslPeerName;
  public static Object sslSocketFactory;
  public static boolean sslFipsRequired;

  /** Overrides the fields, under the keys that CMQC has. */
  public static Hashtable properties = new Hashtable();

  // These have no effect.
  public static int CCSID = 819;
  public static int sharingConversations = 10;
  public static int sslResetCount;
  public static Collection hdrCompList;
  public static Collection msgCompList;
  public static String exitClasspath;
  public static String channelSecurityExitUserData;
  public static String channelSendExitUserData;
  public static String channelReceiveExitUserData;

  // A connection is refused while any of these is set.
  public static MQSecurityExit securityExit;
  public static MQSendExit sendExit;
  public static MQReceiveExit receiveExit;
  public static Object channelSecurityExit;
  public static Object channelSendExit;
  public static Object channelReceiveExit;
  public static Collection sslCertStores;
  public static byte[] connTag;

  private static final Set<MQPoolToken> tokens = ConcurrentHashMap.newKeySet();
  private static volatile MQSimpleConnectionManager defaultManager =
      new MQSimpleConnectionManager();

  private MQEnvironment() {}

  public static String getVersionNotice() {
    return version_notice;
  }

  public static MQConnectionManager getDefaultConnectionManager() {
    return defaultManager;
  }

  /** Sets the pool of connections that name none, and forgets all tokens. */
  public static void setDefaultConnectionManager(MQConnectionManager manager) {
    MQSimpleConnectionManager previous = defaultManager;
    defaultManager =
        manager == null ? new MQSimpleConnectionManager() : (MQSimpleConnectionManager) manager;
    tokens.clear();
    previous.trim();
  }

  /** Makes the default pool keep connections, until every token has been removed. */
  public static MQPoolToken addConnectionPoolToken() {
    MQPoolToken token = new MQPoolToken();
    addConnectionPoolToken(token);
    return token;
  }

  public static void addConnectionPoolToken(MQPoolToken token) {
    tokens.add(token);
  }

  public static void removeConnectionPoolToken(MQPoolToken token) {
    tokens.remove(token);
    defaultManager.trim();
  }

  /** Has no effect. The queue manager traces calls: see {@code emcue trace}. */
  public static void enableTracing(int level) {}

  /** Has no effect, like {@link #enableTracing(int)}. */
  public static void enableTracing(int level, OutputStream stream) {}

  /** Has no effect, like {@link #enableTracing(int)}. */
  public static void disableTracing() {}

  static boolean hasTokensFor(MQSimpleConnectionManager manager) {
    return manager == defaultManager && !tokens.isEmpty();
  }

  /** Returns the fields under the keys of their properties. */
  static Map<Object, Object> fields() {
    Map<Object, Object> values = new HashMap<>();
    values.put(CMQC.HOST_NAME_PROPERTY, hostname);
    values.put(CMQC.PORT_PROPERTY, port);
    values.put(CMQC.CHANNEL_PROPERTY, channel);
    values.put(CMQC.USER_ID_PROPERTY, userID);
    values.put(CMQC.PASSWORD_PROPERTY, password);
    values.put(CMQC.LOCAL_ADDRESS_PROPERTY, localAddressSetting);
    values.put(MQC.CCDT_URL_PROPERTY, ccdtUrlProperty);
    values.put(CMQC.CONNECT_OPTIONS_PROPERTY, connOptions);
    values.put(CMQC.SSL_CIPHER_SUITE_PROPERTY, sslCipherSuite);
    values.put(CMQC.SSL_PEER_NAME_PROPERTY, sslPeerName);
    values.put(CMQC.SSL_SOCKET_FACTORY_PROPERTY, sslSocketFactory);
    values.put(CMQC.SSL_FIPS_REQUIRED_PROPERTY, sslFipsRequired);
    values.put(CMQC.SECURITY_EXIT_PROPERTY, securityExit);
    values.put(CMQC.SEND_EXIT_PROPERTY, sendExit);
    values.put(CMQC.RECEIVE_EXIT_PROPERTY, receiveExit);
    values.put(CMQC.CHANNEL_SECURITY_EXIT_PROPERTY, channelSecurityExit);
    values.put(CMQC.CHANNEL_SEND_EXIT_PROPERTY, channelSendExit);
    values.put(CMQC.CHANNEL_RECEIVE_EXIT_PROPERTY, channelReceiveExit);
    values.put(CMQC.SSL_CERT_STORE_PROPERTY, sslCertStores);
    values.put(CMQC.CONNTAG_PROPERTY, connTag);
    return values;
  }
}
