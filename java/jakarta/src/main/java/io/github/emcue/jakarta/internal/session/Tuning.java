package io.github.emcue.jakarta.internal.session;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS_ALL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_SUPPORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FAIL_IF_QUIESCE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FIQ_NO;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_CHECK_COUNT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SYNCPOINT_ALL_GETS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMPORARY_MODEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMP_Q_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMP_TOPIC_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_CHAR_ONLY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_FORMAT;

import com.ibm.msg.client.jakarta.jms.JmsReadablePropertyContext;
import jakarta.jms.JMSException;

/**
 * What a connection factory's properties say about sessions.
 *
 * @param clones whether several connections may have one client id, and share its subscriptions
 */
record Tuning(
    String temporaryModel,
    String temporaryQueuePrefix,
    String temporaryTopicPrefix,
    boolean reportsAllExceptions,
    boolean failsIfQuiescing,
    boolean syncpointAllGets,
    int sendCheckCount,
    boolean characterWildcards,
    boolean clones) {

  static Tuning of(JmsReadablePropertyContext factory) throws JMSException {
    return new Tuning(
        factory.getStringProperty(WMQ_TEMPORARY_MODEL),
        factory.getStringProperty(WMQ_TEMP_Q_PREFIX),
        factory.getStringProperty(WMQ_TEMP_TOPIC_PREFIX),
        factory.getIntProperty(ASYNC_EXCEPTIONS) == ASYNC_EXCEPTIONS_ALL,
        factory.getIntProperty(WMQ_FAIL_IF_QUIESCE) != WMQ_FIQ_NO,
        factory.getBooleanProperty(WMQ_SYNCPOINT_ALL_GETS),
        factory.getIntProperty(WMQ_SEND_CHECK_COUNT),
        factory.getIntProperty(WMQ_WILDCARD_FORMAT) == WMQ_WILDCARD_CHAR_ONLY,
        factory.getIntProperty(WMQ_CLONE_SUPPORT) == WMQ_CLONE_ENABLED);
  }
}
