package io.github.emcue.jakarta.internal.factory;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CLIENT_ID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_ENDPOINT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_APPLICATIONNAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDTURL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDT_HTTPS_CERT_VALIDATION_POLICY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CF_DESCRIPTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CHANNEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_TIMEOUT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_SUPPORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_MODE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_NAME_LIST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECT_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FAIL_IF_QUIESCE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_HOST_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_LOCAL_ADDRESS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MAP_NAME_STYLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QUEUE_MANAGER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_EXIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SECURITY_EXIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_CHECK_COUNT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_EXIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CERT_STORES_COL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CERT_STORES_STR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CIPHER_SUITE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_FIPS_REQUIRED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_PEER_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_SOCKET_FACTORY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SYNCPOINT_ALL_GETS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TARGET_CLIENT_MATCHING;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMPORARY_MODEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMP_Q_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMP_TOPIC_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_FORMAT;

import io.github.emcue.internal.connect.Address;
import jakarta.jms.JMSException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** The accessors of a factory's properties that steer a connection, or make it be refused. */
public abstract class FactoryAccessors extends TuningAccessors {
  private static final long serialVersionUID = 1L;

  protected FactoryAccessors() {}

  /** Keeps the host and port equal to the first address of the list, whichever is set last. */
  @Override
  public void setObjectProperty(String name, Object value) throws JMSException {
    super.setObjectProperty(name, value);
    boolean isList = WMQ_CONNECTION_NAME_LIST.equals(name);
    if (!isList && !WMQ_HOST_NAME.equals(name) && !WMQ_PORT.equals(name)) {
      return;
    }
    List<Address> addresses = listedAddresses();
    if (addresses.isEmpty()) {
      return;
    }
    // A host or port that is only being cleared leaves the list as it is.
    if (!isList && value != null && !getHostName().isBlank() && getPort() != 0) {
      addresses.set(0, new Address(getHostName().strip(), getPort(), getPort()));
      super.setObjectProperty(
          WMQ_CONNECTION_NAME_LIST,
          addresses.stream().map(Address::toString).collect(Collectors.joining(",")));
    }
    super.setObjectProperty(WMQ_HOST_NAME, addresses.get(0).host());
    super.setObjectProperty(WMQ_PORT, addresses.get(0).port());
  }

  private List<Address> listedAddresses() {
    try {
      return new ArrayList<>(
          Address.parseRemote((String) getOrDefault(WMQ_CONNECTION_NAME_LIST, "")));
    } catch (IllegalArgumentException e) {
      return new ArrayList<>(); // connecting reports it, with the reason code that programs expect
    }
  }

  /** Returns the list or, if none is set, the host and port in its form. */
  public String getConnectionNameList() throws JMSException {
    return get(WMQ_CONNECTION_NAME_LIST) instanceof String list && !list.isBlank()
        ? list
        : getHostName() + "(" + getPort() + ")";
  }

  /** Takes addresses such as {@code a(1414),b(1415)}. */
  public void setConnectionNameList(String list) throws JMSException {
    setObjectProperty(WMQ_CONNECTION_NAME_LIST, list);
  }

  public String getClientReconnectHosts() throws JMSException {
    return getConnectionNameList();
  }

  public void setClientReconnectHosts(String list) throws JMSException {
    setConnectionNameList(list);
  }

  public String getClientId() {
    return getClientID();
  }

  public void setClientId(String id) {
    setClientID(id);
  }

  public Object getSSLSocketFactory() {
    return get(WMQ_SSL_SOCKET_FACTORY);
  }

  /** Takes a javax.net.ssl.SSLSocketFactory, or null for the JVM's default. */
  public void setSSLSocketFactory(Object factory) {
    put(WMQ_SSL_SOCKET_FACTORY, factory);
  }

  @SuppressWarnings("rawtypes") // programs assign it to collections of any type
  public Collection getSSLCertStores() throws JMSException {
    return (Collection<?>) get(WMQ_SSL_CERT_STORES_COL);
  }

  public String getSSLCertStoresAsString() throws JMSException {
    return getStringProperty(WMQ_SSL_CERT_STORES_STR);
  }

  public void setSSLCertStores(Collection<?> stores) {
    put(WMQ_SSL_CERT_STORES_COL, stores);
  }

  public void setSSLCertStores(String stores) throws JMSException {
    setObjectProperty(WMQ_SSL_CERT_STORES_STR, stores);
  }

  public int getTransportType() {
    return (int) get(WMQ_CONNECTION_MODE);
  }

  public void setTransportType(int value) throws JMSException {
    setObjectProperty(WMQ_CONNECTION_MODE, value);
  }

  public String getQueueManager() {
    return (String) get(WMQ_QUEUE_MANAGER);
  }

  public void setQueueManager(String value) throws JMSException {
    setObjectProperty(WMQ_QUEUE_MANAGER, value);
  }

  public String getHostName() {
    return (String) get(WMQ_HOST_NAME);
  }

  public void setHostName(String value) {
    put(WMQ_HOST_NAME, value);
  }

  public int getPort() {
    return (int) get(WMQ_PORT);
  }

  public void setPort(int value) throws JMSException {
    setObjectProperty(WMQ_PORT, value);
  }

  public String getChannel() {
    return (String) get(WMQ_CHANNEL);
  }

  public void setChannel(String value) throws JMSException {
    setObjectProperty(WMQ_CHANNEL, value);
  }

  public URL getCCDTURL() {
    return (URL) get(WMQ_CCDTURL);
  }

  public void setCCDTURL(URL value) {
    put(WMQ_CCDTURL, value);
  }

  public int getCCDTHttpsCertValidationPolicy() {
    return (int) get(WMQ_CCDT_HTTPS_CERT_VALIDATION_POLICY);
  }

  public void setCCDTHttpsCertValidationPolicy(int value) throws JMSException {
    setObjectProperty(WMQ_CCDT_HTTPS_CERT_VALIDATION_POLICY, value);
  }

  public String getLocalAddress() {
    return (String) get(WMQ_LOCAL_ADDRESS);
  }

  public void setLocalAddress(String value) throws JMSException {
    setObjectProperty(WMQ_LOCAL_ADDRESS, value);
  }

  public String getAppName() {
    return (String) get(WMQ_APPLICATIONNAME);
  }

  public void setAppName(String value) throws JMSException {
    setObjectProperty(WMQ_APPLICATIONNAME, value);
  }

  public int getClientReconnectOptions() throws JMSException {
    return (int) get(WMQ_CLIENT_RECONNECT_OPTIONS);
  }

  public void setClientReconnectOptions(int value) throws JMSException {
    setObjectProperty(WMQ_CLIENT_RECONNECT_OPTIONS, value);
  }

  public int getClientReconnectTimeout() throws JMSException {
    return (int) get(WMQ_CLIENT_RECONNECT_TIMEOUT);
  }

  public void setClientReconnectTimeout(int value) throws JMSException {
    setObjectProperty(WMQ_CLIENT_RECONNECT_TIMEOUT, value);
  }

  public int getMQConnectionOptions() {
    return (int) get(WMQ_CONNECT_OPTIONS);
  }

  public void setMQConnectionOptions(int value) throws JMSException {
    setObjectProperty(WMQ_CONNECT_OPTIONS, value);
  }

  public String getSSLCipherSuite() {
    return (String) get(WMQ_SSL_CIPHER_SUITE);
  }

  public void setSSLCipherSuite(String value) {
    put(WMQ_SSL_CIPHER_SUITE, value);
  }

  public String getSSLPeerName() {
    return (String) get(WMQ_SSL_PEER_NAME);
  }

  public void setSSLPeerName(String value) throws JMSException {
    setObjectProperty(WMQ_SSL_PEER_NAME, value);
  }

  public boolean getSSLFipsRequired() {
    return (boolean) get(WMQ_SSL_FIPS_REQUIRED);
  }

  public void setSSLFipsRequired(boolean value) {
    put(WMQ_SSL_FIPS_REQUIRED, value);
  }

  public String getClientID() {
    return (String) get(CLIENT_ID);
  }

  public void setClientID(String value) {
    put(CLIENT_ID, value);
  }

  public String getDescription() {
    return (String) get(WMQ_CF_DESCRIPTION);
  }

  public void setDescription(String value) {
    put(WMQ_CF_DESCRIPTION, value);
  }

  public String getTemporaryModel() throws JMSException {
    return (String) get(WMQ_TEMPORARY_MODEL);
  }

  public void setTemporaryModel(String value) throws JMSException {
    setObjectProperty(WMQ_TEMPORARY_MODEL, value);
  }

  public String getTempQPrefix() throws JMSException {
    return (String) get(WMQ_TEMP_Q_PREFIX);
  }

  public void setTempQPrefix(String value) throws JMSException {
    setObjectProperty(WMQ_TEMP_Q_PREFIX, value);
  }

  public String getTempTopicPrefix() throws JMSException {
    return (String) get(WMQ_TEMP_TOPIC_PREFIX);
  }

  public void setTempTopicPrefix(String value) throws JMSException {
    setObjectProperty(WMQ_TEMP_TOPIC_PREFIX, value);
  }

  public boolean getTargetClientMatching() {
    return (boolean) get(WMQ_TARGET_CLIENT_MATCHING);
  }

  public void setTargetClientMatching(boolean value) {
    put(WMQ_TARGET_CLIENT_MATCHING, value);
  }

  public boolean getMapNameStyle() {
    return (boolean) get(WMQ_MAP_NAME_STYLE);
  }

  public void setMapNameStyle(boolean value) {
    put(WMQ_MAP_NAME_STYLE, value);
  }

  public int getFailIfQuiesce() {
    return (int) get(WMQ_FAIL_IF_QUIESCE);
  }

  public void setFailIfQuiesce(int value) throws JMSException {
    setObjectProperty(WMQ_FAIL_IF_QUIESCE, value);
  }

  public int getWildcardFormat() throws JMSException {
    return (int) get(WMQ_WILDCARD_FORMAT);
  }

  public void setWildcardFormat(int value) throws JMSException {
    setObjectProperty(WMQ_WILDCARD_FORMAT, value);
  }

  public int getSendCheckCount() {
    return (int) get(WMQ_SEND_CHECK_COUNT);
  }

  public void setSendCheckCount(int value) throws JMSException {
    setObjectProperty(WMQ_SEND_CHECK_COUNT, value);
  }

  public boolean getSyncpointAllGets() {
    return (boolean) get(WMQ_SYNCPOINT_ALL_GETS);
  }

  public void setSyncpointAllGets(boolean value) {
    put(WMQ_SYNCPOINT_ALL_GETS, value);
  }

  public int getAsyncExceptions() throws JMSException {
    return (int) get(ASYNC_EXCEPTIONS);
  }

  public void setAsyncExceptions(int value) throws JMSException {
    setObjectProperty(ASYNC_EXCEPTIONS, value);
  }

  public int getCloneSupport() throws JMSException {
    return (int) get(WMQ_CLONE_SUPPORT);
  }

  public void setCloneSupport(int value) throws JMSException {
    setObjectProperty(WMQ_CLONE_SUPPORT, value);
  }

  public String getSecurityExit() {
    return (String) get(WMQ_SECURITY_EXIT);
  }

  public void setSecurityExit(String value) {
    put(WMQ_SECURITY_EXIT, value);
  }

  public String getSendExit() {
    return (String) get(WMQ_SEND_EXIT);
  }

  public void setSendExit(String value) {
    put(WMQ_SEND_EXIT, value);
  }

  public String getReceiveExit() {
    return (String) get(WMQ_RECEIVE_EXIT);
  }

  public void setReceiveExit(String value) {
    put(WMQ_RECEIVE_EXIT, value);
  }

  public String getTokenEndpoint() {
    return (String) get(TOKEN_ENDPOINT);
  }

  public void setTokenEndpoint(String value) throws JMSException {
    setObjectProperty(TOKEN_ENDPOINT, value);
  }
}
