package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jmqi.JmqiException;
import io.github.emcue.internal.connect.Connector;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.mqi.MQExceptions;
import java.net.URL;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import javax.net.ssl.SSLSocketFactory;

/** What a new MQQueueManager asks for: its own properties, over those of MQEnvironment. */
final class ConnectionRequest {
  private static final List<String> EXITS =
      List.of(
          CMQC.SECURITY_EXIT_PROPERTY,
          CMQC.SEND_EXIT_PROPERTY,
          CMQC.RECEIVE_EXIT_PROPERTY,
          CMQC.MSG_EXIT_PROPERTY,
          CMQC.CHANNEL_SECURITY_EXIT_PROPERTY,
          CMQC.CHANNEL_SEND_EXIT_PROPERTY,
          CMQC.CHANNEL_RECEIVE_EXIT_PROPERTY);

  private final Settings settings = new Settings();

  ConnectionRequest(String queueManager, Map<?, ?> properties, URL channelTable)
      throws MQException {
    Map<Object, Object> values = MQEnvironment.fields();
    overlay(values, MQEnvironment.properties);
    overlay(values, properties);
    refuseWhatIsNotDone(values);
    TypedTable table = new TypedTable(values, CMQC.MQRC_CLIENT_CONN_ERROR);
    settings.queueManager = DescriptorText.name(queueManager);
    settings.host = table.text(CMQC.HOST_NAME_PROPERTY);
    settings.port = table.number(CMQC.PORT_PROPERTY, settings.port);
    settings.channel = table.text(CMQC.CHANNEL_PROPERTY);
    settings.localAddress = table.text(CMQC.LOCAL_ADDRESS_PROPERTY);
    settings.channelTable =
        channelTable != null ? channelTable : table.get(MQC.CCDT_URL_PROPERTY, URL.class);
    settings.user = table.text(CMQC.USER_ID_PROPERTY);
    settings.password = table.text(CMQC.PASSWORD_PROPERTY);
    settings.applicationName = table.text(CMQC.APPNAME_PROPERTY);
    settings.options = table.number(CMQC.CONNECT_OPTIONS_PROPERTY, CMQC.MQCNO_NONE);
    settings.cipherSuite = table.text(CMQC.SSL_CIPHER_SUITE_PROPERTY);
    settings.peerName = table.text(CMQC.SSL_PEER_NAME_PROPERTY);
    settings.socketFactory = table.get(CMQC.SSL_SOCKET_FACTORY_PROPERTY, SSLSocketFactory.class);
    settings.fipsRequired = table.flag(CMQC.SSL_FIPS_REQUIRED_PROPERTY);
    settings.certificateValidationPolicy = table.number(CMQC.CERTIFICATE_VALIDATION_POLICY, 0);
    settings.transport = transport(table.text(CMQC.TRANSPORT_PROPERTY));
    if (settings.transport == Settings.Transport.BINDINGS && !settings.cipherSuite.isBlank()) {
      String why = "only a client can use TLS; set the host's name, or clear the cipher suite";
      throw MQExceptions.failure(CMQC.MQRC_SSL_NOT_ALLOWED, why, null);
    }
  }

  Link connect() throws MQException {
    try {
      return Connector.connect(settings);
    } catch (ConnectException e) {
      MQException failure = MQExceptions.of(e.result(), null);
      failure.initCause(
          new JmqiException(
              failure.completionCode, failure.reasonCode, e.result().why(), e.getCause()));
      throw failure;
    }
  }

  /** Reports whether a connection that was made for one request serves the other. */
  boolean sameAs(ConnectionRequest other) {
    return identity().equals(other.identity());
  }

  private List<Object> identity() {
    return Arrays.asList(
        settings.queueManager,
        settings.transport,
        settings.host,
        settings.port,
        settings.channel,
        settings.localAddress,
        Objects.toString(settings.channelTable), // comparing URLs would look up their hosts
        settings.user,
        settings.password,
        settings.applicationName,
        settings.options,
        settings.cipherSuite,
        settings.peerName,
        settings.socketFactory,
        settings.fipsRequired,
        settings.certificateValidationPolicy);
  }

  private Settings.Transport transport(String name) throws MQException {
    boolean remote = !settings.host.isBlank() || settings.channelTable != null;
    return switch (name) {
      case CMQC.TRANSPORT_MQSERIES_CLIENT -> Settings.Transport.CLIENT;
      case CMQC.TRANSPORT_MQSERIES_BINDINGS -> Settings.Transport.BINDINGS;
      case CMQC.TRANSPORT_MQSERIES, "" ->
          remote ? Settings.Transport.CLIENT : Settings.Transport.BINDINGS;
      default ->
          throw MQExceptions.failure(
              CMQC.MQRC_ENVIRONMENT_ERROR,
              "the transport '" + name + "' is not one of the TRANSPORT_MQSERIES constants",
              null);
    };
  }

  private static void overlay(Map<Object, Object> values, Map<?, ?> added) {
    if (added instanceof Properties properties) { // putAll would miss its defaults
      properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
    }
    if (added != null) {
      values.putAll(added);
    }
  }

  private static void refuseWhatIsNotDone(Map<Object, Object> values) throws MQException {
    for (String exit : EXITS) {
      if (isSet(values.get(exit))) {
        String why = "emcue does not run channel exits; leave '" + exit + "' unset";
        throw MQExceptions.failure(CMQC.MQRC_CLIENT_EXIT_LOAD_ERROR, why, null);
      }
    }
    if (isSet(values.get(CMQC.SSL_CERT_STORE_PROPERTY))) {
      String why =
          "emcue does not read certificate stores; check revocation in the trust manager of an"
              + " SSLSocketFactory";
      throw MQExceptions.failure(CMQC.MQRC_SSL_CERT_STORE_ERROR, why, null);
    }
    if (isSet(values.get(CMQC.CONNTAG_PROPERTY))) {
      String why = "connection tags are for z/OS; leave the tag unset";
      throw MQExceptions.failure(CMQC.MQRC_CONN_TAG_NOT_USABLE, why, null);
    }
  }

  private static boolean isSet(Object value) {
    if (value instanceof byte[] bytes) {
      return !Arrays.equals(bytes, new byte[bytes.length]);
    }
    if (value instanceof Collection<?> items) {
      return !items.isEmpty();
    }
    return value != null && !value.toString().isBlank();
  }
}
