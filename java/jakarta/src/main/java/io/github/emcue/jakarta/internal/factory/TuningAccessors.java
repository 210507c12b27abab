package io.github.emcue.jakarta.internal.factory;

import static com.ibm.mq.constants.CMQC.MQ_CONN_TAG_LENGTH;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_CLIENT_ID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_CLIENT_SECRET;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_HTTPS_CERT_VALIDATION_POLICY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_DIRECT_AUTH;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_MULTICAST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_PROXY_HOSTNAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_PROXY_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_APPLICATION_TYPE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_TIMEOUT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_CC_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_CONTROLQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_PUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_QMGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_VERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_LEVEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_TAG;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_HEADER_COMP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MAX_BUFFER_SIZE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_RETENTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_SELECTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MSG_BATCH_SIZE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MSG_COMP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_OPT_PUB;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_OUTCOME_NOTIFICATION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_POLLING_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PROCESS_DURATION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PROVIDER_VERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUB_ACK_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QMGR_CCSID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_EXIT_INIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_ISOLATION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RESCAN_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SECURITY_EXIT_INIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_EXIT_INIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SHARE_CONV_ALLOWED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SPARSE_SUBSCRIPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_KEY_RESETCOUNT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_STATUS_REFRESH_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SUBSCRIPTION_STORE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_USE_CONNECTION_POOLING;

import io.github.emcue.jakarta.internal.property.FactoryProperties;
import io.github.emcue.jakarta.internal.property.PropertyContext;
import io.github.emcue.jakarta.internal.property.PropertyTable;
import jakarta.jms.JMSException;
import java.util.Collection;
import java.util.Map;

/** The accessors of a factory's properties that have no effect in emcue. */
public abstract class TuningAccessors extends PropertyContext {
  private static final long serialVersionUID = 1L;
  private static final int VERSION_OF_ADMINISTERED_OBJECTS = 7;

  TuningAccessors() {
    super(Map.of());
  }

  @Override
  protected final PropertyTable table() {
    return FactoryProperties.TABLE;
  }

  public int getVersion() {
    return VERSION_OF_ADMINISTERED_OBJECTS;
  }

  public byte[] getConnTag() {
    return get(WMQ_CONNECTION_TAG) instanceof byte[] tag ? tag : new byte[MQ_CONN_TAG_LENGTH];
  }

  public void setConnTag(byte[] tag) {
    put(WMQ_CONNECTION_TAG, tag);
  }

  @SuppressWarnings("rawtypes") // programs assign it to collections of any type
  public Collection getHdrCompList() {
    return get(WMQ_HEADER_COMP) instanceof Collection<?> list ? list : null;
  }

  public void setHdrCompList(Collection<?> list) throws JMSException {
    setObjectProperty(WMQ_HEADER_COMP, list);
  }

  @SuppressWarnings("rawtypes") // programs assign it to collections of any type
  public Collection getMsgCompList() {
    return get(WMQ_MSG_COMP) instanceof Collection<?> list ? list : null;
  }

  public void setMsgCompList(Collection<?> list) throws JMSException {
    setObjectProperty(WMQ_MSG_COMP, list);
  }

  public int getCCSID() {
    return (int) get(WMQ_QMGR_CCSID);
  }

  public void setCCSID(int value) throws JMSException {
    setObjectProperty(WMQ_QMGR_CCSID, value);
  }

  public String getProviderVersion() {
    return (String) get(WMQ_PROVIDER_VERSION);
  }

  public void setProviderVersion(String value) throws JMSException {
    setObjectProperty(WMQ_PROVIDER_VERSION, value);
  }

  public int getShareConvAllowed() throws JMSException {
    return (int) get(WMQ_SHARE_CONV_ALLOWED);
  }

  public void setShareConvAllowed(int value) throws JMSException {
    setObjectProperty(WMQ_SHARE_CONV_ALLOWED, value);
  }

  public int getBalancingApplicationType() throws JMSException {
    return (int) get(WMQ_BALANCING_APPLICATION_TYPE);
  }

  public void setBalancingApplicationType(int value) throws JMSException {
    setObjectProperty(WMQ_BALANCING_APPLICATION_TYPE, value);
  }

  public int getBalancingOptions() throws JMSException {
    return (int) get(WMQ_BALANCING_OPTIONS);
  }

  public void setBalancingOptions(int value) throws JMSException {
    setObjectProperty(WMQ_BALANCING_OPTIONS, value);
  }

  public int getBalancingTimeout() throws JMSException {
    return (int) get(WMQ_BALANCING_TIMEOUT);
  }

  public void setBalancingTimeout(int value) throws JMSException {
    setObjectProperty(WMQ_BALANCING_TIMEOUT, value);
  }

  public int getSSLResetCount() {
    return (int) get(WMQ_SSL_KEY_RESETCOUNT);
  }

  public void setSSLResetCount(int value) throws JMSException {
    setObjectProperty(WMQ_SSL_KEY_RESETCOUNT, value);
  }

  public int getMsgBatchSize() {
    return (int) get(WMQ_MSG_BATCH_SIZE);
  }

  public void setMsgBatchSize(int value) throws JMSException {
    setObjectProperty(WMQ_MSG_BATCH_SIZE, value);
  }

  public int getMessageRetention() throws JMSException {
    return (int) get(WMQ_MESSAGE_RETENTION);
  }

  public void setMessageRetention(int value) throws JMSException {
    setObjectProperty(WMQ_MESSAGE_RETENTION, value);
  }

  public int getPollingInterval() {
    return (int) get(WMQ_POLLING_INTERVAL);
  }

  public void setPollingInterval(int value) throws JMSException {
    setObjectProperty(WMQ_POLLING_INTERVAL, value);
  }

  public int getRescanInterval() {
    return (int) get(WMQ_RESCAN_INTERVAL);
  }

  public void setRescanInterval(int value) throws JMSException {
    setObjectProperty(WMQ_RESCAN_INTERVAL, value);
  }

  public boolean getUseConnectionPooling() {
    return (boolean) get(WMQ_USE_CONNECTION_POOLING);
  }

  public void setUseConnectionPooling(boolean value) {
    put(WMQ_USE_CONNECTION_POOLING, value);
  }

  public String getSecurityExitInit() {
    return (String) get(WMQ_SECURITY_EXIT_INIT);
  }

  public void setSecurityExitInit(String value) {
    put(WMQ_SECURITY_EXIT_INIT, value);
  }

  public String getSendExitInit() {
    return (String) get(WMQ_SEND_EXIT_INIT);
  }

  public void setSendExitInit(String value) {
    put(WMQ_SEND_EXIT_INIT, value);
  }

  public String getReceiveExitInit() {
    return (String) get(WMQ_RECEIVE_EXIT_INIT);
  }

  public void setReceiveExitInit(String value) {
    put(WMQ_RECEIVE_EXIT_INIT, value);
  }

  public String getTokenClientId() {
    return (String) get(TOKEN_CLIENT_ID);
  }

  public void setTokenClientId(String value) throws JMSException {
    setObjectProperty(TOKEN_CLIENT_ID, value);
  }

  public int getTokenHttpsCertValidationPolicy() {
    return (int) get(TOKEN_HTTPS_CERT_VALIDATION_POLICY);
  }

  public void setTokenHttpsCertValidationPolicy(int value) throws JMSException {
    setObjectProperty(TOKEN_HTTPS_CERT_VALIDATION_POLICY, value);
  }

  public int getMulticast() throws JMSException {
    return (int) get(RTT_MULTICAST);
  }

  public void setMulticast(int value) throws JMSException {
    setObjectProperty(RTT_MULTICAST, value);
  }

  public int getDirectAuth() throws JMSException {
    return (int) get(RTT_DIRECT_AUTH);
  }

  public void setDirectAuth(int value) throws JMSException {
    setObjectProperty(RTT_DIRECT_AUTH, value);
  }

  public String getProxyHostName() throws JMSException {
    return (String) get(RTT_PROXY_HOSTNAME);
  }

  public void setProxyHostName(String value) throws JMSException {
    setObjectProperty(RTT_PROXY_HOSTNAME, value);
  }

  public int getProxyPort() throws JMSException {
    return (int) get(RTT_PROXY_PORT);
  }

  public void setProxyPort(int value) throws JMSException {
    setObjectProperty(RTT_PROXY_PORT, value);
  }

  public int getMaxBufferSize() throws JMSException {
    return (int) get(WMQ_MAX_BUFFER_SIZE);
  }

  public void setMaxBufferSize(int value) throws JMSException {
    setObjectProperty(WMQ_MAX_BUFFER_SIZE, value);
  }

  public int getBrokerVersion() throws JMSException {
    return (int) get(WMQ_BROKER_VERSION);
  }

  public void setBrokerVersion(int value) throws JMSException {
    setObjectProperty(WMQ_BROKER_VERSION, value);
  }

  public String getBrokerQueueManager() throws JMSException {
    return (String) get(WMQ_BROKER_QMGR);
  }

  public void setBrokerQueueManager(String value) throws JMSException {
    setObjectProperty(WMQ_BROKER_QMGR, value);
  }

  public String getBrokerControlQueue() throws JMSException {
    return (String) get(WMQ_BROKER_CONTROLQ);
  }

  public void setBrokerControlQueue(String value) throws JMSException {
    setObjectProperty(WMQ_BROKER_CONTROLQ, value);
  }

  public String getBrokerPubQueue() throws JMSException {
    return (String) get(WMQ_BROKER_PUBQ);
  }

  public void setBrokerPubQueue(String value) throws JMSException {
    setObjectProperty(WMQ_BROKER_PUBQ, value);
  }

  public String getBrokerSubQueue() throws JMSException {
    return (String) get(WMQ_BROKER_SUBQ);
  }

  public void setBrokerSubQueue(String value) throws JMSException {
    setObjectProperty(WMQ_BROKER_SUBQ, value);
  }

  public String getBrokerCCSubQueue() throws JMSException {
    return (String) get(WMQ_BROKER_CC_SUBQ);
  }

  public void setBrokerCCSubQueue(String value) throws JMSException {
    setObjectProperty(WMQ_BROKER_CC_SUBQ, value);
  }

  public int getCleanupLevel() throws JMSException {
    return (int) get(WMQ_CLEANUP_LEVEL);
  }

  public void setCleanupLevel(int value) throws JMSException {
    setObjectProperty(WMQ_CLEANUP_LEVEL, value);
  }

  public long getCleanupInterval() throws JMSException {
    return (long) get(WMQ_CLEANUP_INTERVAL);
  }

  public void setCleanupInterval(long value) throws JMSException {
    setObjectProperty(WMQ_CLEANUP_INTERVAL, value);
  }

  public int getMessageSelection() throws JMSException {
    return (int) get(WMQ_MESSAGE_SELECTION);
  }

  public void setMessageSelection(int value) throws JMSException {
    setObjectProperty(WMQ_MESSAGE_SELECTION, value);
  }

  public int getSubscriptionStore() throws JMSException {
    return (int) get(WMQ_SUBSCRIPTION_STORE);
  }

  public void setSubscriptionStore(int value) throws JMSException {
    setObjectProperty(WMQ_SUBSCRIPTION_STORE, value);
  }

  public boolean getSparseSubscriptions() throws JMSException {
    return (boolean) get(WMQ_SPARSE_SUBSCRIPTIONS);
  }

  public void setSparseSubscriptions(boolean value) throws JMSException {
    setObjectProperty(WMQ_SPARSE_SUBSCRIPTIONS, value);
  }

  public int getPubAckInterval() throws JMSException {
    return (int) get(WMQ_PUB_ACK_INTERVAL);
  }

  public void setPubAckInterval(int value) throws JMSException {
    setObjectProperty(WMQ_PUB_ACK_INTERVAL, value);
  }

  public int getStatusRefreshInterval() throws JMSException {
    return (int) get(WMQ_STATUS_REFRESH_INTERVAL);
  }

  public void setStatusRefreshInterval(int value) throws JMSException {
    setObjectProperty(WMQ_STATUS_REFRESH_INTERVAL, value);
  }

  public boolean getOptimisticPublication() throws JMSException {
    return (boolean) get(WMQ_OPT_PUB);
  }

  public void setOptimisticPublication(boolean value) throws JMSException {
    setObjectProperty(WMQ_OPT_PUB, value);
  }

  public boolean getOutcomeNotification() throws JMSException {
    return (boolean) get(WMQ_OUTCOME_NOTIFICATION);
  }

  public void setOutcomeNotification(boolean value) throws JMSException {
    setObjectProperty(WMQ_OUTCOME_NOTIFICATION, value);
  }

  public int getProcessDuration() throws JMSException {
    return (int) get(WMQ_PROCESS_DURATION);
  }

  public void setProcessDuration(int value) throws JMSException {
    setObjectProperty(WMQ_PROCESS_DURATION, value);
  }

  public int getReceiveIsolation() throws JMSException {
    return (int) get(WMQ_RECEIVE_ISOLATION);
  }

  public void setReceiveIsolation(int value) throws JMSException {
    setObjectProperty(WMQ_RECEIVE_ISOLATION, value);
  }

  public void setTokenClientSecret(String secret) throws JMSException {
    setObjectProperty(TOKEN_CLIENT_SECRET, secret);
  }
}
