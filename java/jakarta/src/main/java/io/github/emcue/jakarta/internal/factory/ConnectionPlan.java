package io.github.emcue.jakarta.internal.factory;

import static com.ibm.mq.constants.CMQC.CERTIFICATE_VALIDATION_POLICY;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.OVERRIDE_CF_FROM_PROPERTYSTORE;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.OVERRIDE_CF_PREFIX;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.PASSWORD;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.USERID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_APPLICATIONNAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDTURL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDT_SSL_SOCKET_FACTORY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CHANNEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_TIMEOUT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_TIMEOUT_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_BINDINGS_THEN_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_MODE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_NAME_LIST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECT_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_HOST_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_LOCAL_ADDRESS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QUEUE_MANAGER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CIPHER_SPEC;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CIPHER_SUITE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_FIPS_REQUIRED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_PEER_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_SOCKET_FACTORY;

import io.github.emcue.internal.connect.Settings;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.property.Definition;
import io.github.emcue.jakarta.internal.property.FactoryProperties;
import io.github.emcue.jakarta.internal.property.PropertyContext;
import jakarta.jms.JMSException;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSocketFactory;

/**
 * A factory's properties at the moment of connecting, which later changes do not reach.
 *
 * @param properties every property that has a value or a default, less the secrets
 * @param settings what the connector needs, with the user and password
 */
public record ConnectionPlan(Map<String, Object> properties, Settings settings) {
  /** The shape of a JSON web token, which IBM's client takes as a password with no user. */
  private static final Pattern TOKEN = Pattern.compile("eyJ[\\w-]++\\.[\\w-]++\\.[\\w-]*+");

  /** Plans a connection as the given user or, if that is null, as the factory's own. */
  public static ConnectionPlan of(Map<String, Object> factory, String user, String password)
      throws JMSException {
    Map<String, Object> values = new HashMap<>(factory);
    override(values);
    if (user != null) {
      values.put(USERID, user);
      values.put(PASSWORD, password);
    }
    refuseWhatIsNotServed(values);
    return new ConnectionPlan(Map.copyOf(PropertyContext.withoutSecrets(values)), settings(values));
  }

  /** Applies system properties such as -Djmscf.XMSC_WMQ_PORT=1415, if they are switched on. */
  private static void override(Map<String, Object> values) throws JMSException {
    if (!Boolean.getBoolean(OVERRIDE_CF_FROM_PROPERTYSTORE)) {
      return;
    }
    for (Definition definition : FactoryProperties.TABLE.definitions()) {
      String text = System.getProperty(OVERRIDE_CF_PREFIX + definition.key());
      if (text != null) {
        FactoryProperties.TABLE.store(values, definition.key(), text);
        values.putIfAbsent(definition.key(), definition.initial());
      }
    }
  }

  private static void refuseWhatIsNotServed(Map<String, Object> values) throws JMSException {
    for (Definition definition : FactoryProperties.TABLE.definitions()) {
      if (definition.refuses(values.get(definition.key()))) {
        throw Problem.NOT_SUPPORTED.exception(
            "The factory's " + definition.key() + " cannot be served. " + definition.fix());
      }
    }
    if (text(values, USERID).isBlank() && TOKEN.matcher(text(values, PASSWORD)).matches()) {
      throw Problem.NOT_SUPPORTED.exception(
          "The password is a token, and emcue takes none. Give a user and a password.");
    }
  }

  private static Settings settings(Map<String, Object> values) {
    Settings settings = new Settings();
    settings.queueManager = text(values, WMQ_QUEUE_MANAGER);
    settings.transport =
        switch ((int) values.get(WMQ_CONNECTION_MODE)) {
          case WMQ_CM_CLIENT -> Settings.Transport.CLIENT;
          case WMQ_CM_BINDINGS_THEN_CLIENT -> Settings.Transport.BINDINGS_THEN_CLIENT;
          default -> Settings.Transport.BINDINGS;
        };
    settings.host = text(values, WMQ_HOST_NAME);
    settings.port = (int) values.get(WMQ_PORT);
    settings.connectionNameList = text(values, WMQ_CONNECTION_NAME_LIST);
    settings.channel = text(values, WMQ_CHANNEL);
    settings.localAddress = text(values, WMQ_LOCAL_ADDRESS);
    settings.channelTable = (URL) values.get(WMQ_CCDTURL);
    settings.channelTableSocketFactory = (SSLSocketFactory) values.get(WMQ_CCDT_SSL_SOCKET_FACTORY);
    settings.user = text(values, USERID);
    settings.password = (String) values.get(PASSWORD);
    settings.applicationName = text(values, WMQ_APPLICATIONNAME);
    settings.options =
        (int) values.get(WMQ_CONNECT_OPTIONS) | (int) values.get(WMQ_CLIENT_RECONNECT_OPTIONS);
    int timeout = (int) values.get(WMQ_CLIENT_RECONNECT_TIMEOUT);
    if (timeout != WMQ_CLIENT_RECONNECT_TIMEOUT_DEFAULT) { // the default leaves it to mqclient.ini
      settings.reconnectTimeout = timeout;
    }
    settings.cipherSuite = text(values, WMQ_SSL_CIPHER_SUITE);
    settings.cipherSpec = text(values, WMQ_SSL_CIPHER_SPEC);
    settings.socketFactory = (SSLSocketFactory) values.get(WMQ_SSL_SOCKET_FACTORY);
    settings.peerName = text(values, WMQ_SSL_PEER_NAME);
    settings.fipsRequired = (boolean) values.get(WMQ_SSL_FIPS_REQUIRED);
    settings.certificateValidationPolicy = (int) values.get(CERTIFICATE_VALIDATION_POLICY);
    return settings;
  }

  private static String text(Map<String, Object> values, String key) {
    return Objects.toString(values.get(key), "");
  }
}
