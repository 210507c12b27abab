package io.github.emcue.jakarta.internal.property;

import static com.ibm.mq.constants.CMQC.CERTIFICATE_VALIDATION_POLICY;
import static com.ibm.mq.constants.CMQC.MQCNO_RESTRICT_CONN_TAG_QSG;
import static com.ibm.mq.constants.CMQC.MQCNO_RESTRICT_CONN_TAG_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQCNO_SERIALIZE_CONN_TAG_QSG;
import static com.ibm.mq.constants.CMQC.MQCNO_SERIALIZE_CONN_TAG_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQCNO_STANDARD_BINDING;
import static com.ibm.mq.constants.CMQC.MQ_CERT_VAL_POLICY_ANY;
import static com.ibm.mq.constants.CMQC.MQ_CERT_VAL_POLICY_NONE;
import static com.ibm.mq.constants.CMQC.MQ_CERT_VAL_POLICY_RFC5280;
import static com.ibm.mq.constants.CMQC.MQ_CHANNEL_NAME_LENGTH;
import static com.ibm.mq.constants.CMQC.MQ_HTTPSCERTVAL_ANY;
import static com.ibm.mq.constants.CMQC.MQ_HTTPSCERTVAL_DEFAULT;
import static com.ibm.mq.constants.CMQC.MQ_HTTPSCERTVAL_HOSTNAMECN;
import static com.ibm.mq.constants.CMQC.MQ_HTTPSCERTVAL_NONE;
import static com.ibm.mq.constants.CMQC.MQ_Q_MGR_NAME_LENGTH;
import static com.ibm.mq.constants.CMQC.MQ_Q_NAME_LENGTH;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS_ALL;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS_CONNECTIONBROKEN;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CLIENT_ID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.PASSWORD;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_CLIENT_ID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_CLIENT_SECRET;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_ENDPOINT;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_HTTPS_CERT_VALIDATION_POLICY;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TOKEN_SSL_SOCKET_FACTORY;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.USERID;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.USER_AUTHENTICATION_MQCSP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_DIRECT_AUTH;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_DIRECT_AUTH_BASIC;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_MULTICAST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_MULTICAST_DISABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_PROXY_HOSTNAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_PROXY_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_APPLICATIONNAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_APPLICATION_TYPE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_APPLICATION_TYPE_REQUEST_REPLY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_APPLICATION_TYPE_SIMPLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_OPTIONS_IGNORE_TRANSACTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_OPTIONS_NONE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_TIMEOUT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_TIMEOUT_AS_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BALANCING_TIMEOUT_NEVER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_CC_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_CONTROLQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_PUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_QMGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_UNSPECIFIED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_V1;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_V2;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_VERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDTURL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDT_HTTPS_CERT_VALIDATION_POLICY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCDT_SSL_SOCKET_FACTORY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCSID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CC_DEF_ND_SHARED_QUEUE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CF_DESCRIPTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CHANNEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_AS_PROPERTY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_INTERVAL_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_LEVEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_NONDUR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLEANUP_SAFE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_AS_DEF;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_DISABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_Q_MGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_TIMEOUT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT_TIMEOUT_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_DISABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLONE_SUPPORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_BINDINGS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_BINDINGS_THEN_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_DIRECT_HTTP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CM_DIRECT_TCPIP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_MODE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_NAME_LIST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECTION_TAG;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CONNECT_OPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_DEFAULT_CLIENT_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FAIL_IF_QUIESCE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FIQ_NO;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_FIQ_YES;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_HEADER_COMP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_HOST_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_LOCAL_ADDRESS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MAP_NAME_STYLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MAP_NAME_STYLE_COMPATIBLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MAP_NAME_STYLE_STANDARD;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MAX_BUFFER_SIZE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_RETENTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_SELECTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MRET_NO;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MRET_YES;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MSEL_BROKER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MSEL_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MSG_BATCH_SIZE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MSG_BATCH_SIZE_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MSG_COMP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_OPT_PUB;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_OUTCOME_NOTIFICATION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_POLLING_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_POLLING_INTERVAL_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PROCESSING_SHORT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PROCESSING_UNKNOWN;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PROCESS_DURATION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PROVIDER_VERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PROVIDER_VERSION_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PS_CONTROL_QUEUE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PS_DEFAULT_STREAM_QUEUE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PS_DEF_ND_SHARED_QUEUE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUB_ACK_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUB_ACK_INTERVAL_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QMGR_CCSID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QUEUE_MANAGER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RCVISOL_COMMITTED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RCVISOL_UNCOMMITTED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_EXIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_EXIT_INIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_ISOLATION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RESCAN_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RESCAN_INTERVAL_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SECURITY_EXIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SECURITY_EXIT_INIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_CHECK_COUNT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_EXIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SEND_EXIT_INIT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SHARE_CONV_ALLOWED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SHARE_CONV_ALLOWED_NO;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SHARE_CONV_ALLOWED_YES;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SPARSE_SUBSCRIPTIONS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CERT_STORES_COL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CERT_STORES_STR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CIPHER_SPEC;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_CIPHER_SUITE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_FIPS_REQUIRED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_KEY_RESETCOUNT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_PEER_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SSL_SOCKET_FACTORY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_STATUS_REFRESH_INTERVAL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_STATUS_REFRESH_INTERVAL_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SUBSCRIPTION_STORE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SUBSTORE_BROKER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SUBSTORE_MIGRATE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SUBSTORE_QUEUE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_SYNCPOINT_ALL_GETS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TARGET_CLIENT_MATCHING;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMPORARY_MODEL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMP_Q_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TEMP_TOPIC_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_USE_CONNECTION_POOLING;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_CHAR_ONLY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_FORMAT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_TOPIC_ONLY;
import static io.github.emcue.jakarta.internal.property.Definition.property;
import static io.github.emcue.jakarta.internal.property.Definition.text;

import java.net.URL;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;

/** The properties of connection factories. A test checks the manual's table against this one. */
public final class FactoryProperties {
  private static final String NO_EXITS =
      "emcue runs no channel exits. Unset it, and use TLS and channel authentication rules.";
  private static final String NO_CRL_STORES =
      "emcue reads no revocation lists from LDAP. Unset it, and have the JVM's trust manager check revocation.";
  private static final String NO_TOKENS =
      "emcue takes no tokens. Unset it, and give a user and a password.";
  private static final int SERIALIZE_OR_RESTRICT =
      MQCNO_SERIALIZE_CONN_TAG_Q_MGR
          | MQCNO_SERIALIZE_CONN_TAG_QSG
          | MQCNO_RESTRICT_CONN_TAG_Q_MGR
          | MQCNO_RESTRICT_CONN_TAG_QSG;

  public static final PropertyTable TABLE =
      new PropertyTable(
          Map.of(WMQ_CCSID, WMQ_QMGR_CCSID),
          Stream.of(address(), security(), behaviour(), refused(), tuning(), queuedBroker())
              .flatMap(List::stream)
              .toArray(Definition[]::new));

  private FactoryProperties() {}

  private static List<Definition> address() {
    return List.of(
        property(WMQ_CONNECTION_MODE, WMQ_CM_BINDINGS)
            .admin("TRAN", "TRANSPORT")
            .word("BIND", WMQ_CM_BINDINGS)
            .word("CLIENT", WMQ_CM_CLIENT)
            .word("DIRECT", WMQ_CM_DIRECT_TCPIP)
            .word("DIRECTHTTP", WMQ_CM_DIRECT_HTTP)
            .word("BINDINGS_THEN_CLIENT", WMQ_CM_BINDINGS_THEN_CLIENT)
            .refusedIf(
                Set.of(WMQ_CM_DIRECT_TCPIP, WMQ_CM_DIRECT_HTTP)::contains,
                "emcue has no direct or multicast transport. Use WMQ_CM_CLIENT."),
        property(WMQ_QUEUE_MANAGER, "").admin("QMGR", "QMANAGER").maxLength(MQ_Q_MGR_NAME_LENGTH),
        property(WMQ_HOST_NAME, "localhost").admin("HOST", "HOSTNAME"),
        property(WMQ_PORT, WMQ_DEFAULT_CLIENT_PORT).admin("PORT").range(0, 65535),
        text(WMQ_CONNECTION_NAME_LIST).admin("CRSHOSTS", "CNLIST", "CONNECTIONNAMELIST"),
        property(WMQ_CHANNEL, "SYSTEM.DEF.SVRCONN")
            .admin("CHAN", "CHANNEL")
            .maxLength(MQ_CHANNEL_NAME_LENGTH),
        property(WMQ_CCDTURL, URL.class).admin("CCDT", "CCDTURL"),
        property(WMQ_CCDT_SSL_SOCKET_FACTORY, SSLSocketFactory.class),
        httpsPolicy(WMQ_CCDT_HTTPS_CERT_VALIDATION_POLICY)
            .refusedIf(
                Set.of(MQ_HTTPSCERTVAL_NONE)::contains,
                "emcue always checks the certificate of a channel table's server. Trust it, in the JVM or in WMQ_CCDT_SSL_SOCKET_FACTORY."),
        property(WMQ_LOCAL_ADDRESS, "").admin("LA", "LOCALADDRESS"),
        text(WMQ_APPLICATIONNAME).admin("APPNAME", "APPLICATIONNAME"),
        property(WMQ_CLIENT_RECONNECT_OPTIONS, WMQ_CLIENT_RECONNECT_AS_DEF)
            .admin("CROPT", "CLIENTRECONNECTOPTIONS")
            .word("ASDEF", WMQ_CLIENT_RECONNECT_AS_DEF)
            .word("ANY", WMQ_CLIENT_RECONNECT)
            .word("DISABLED", WMQ_CLIENT_RECONNECT_DISABLED)
            .word("QMGR", WMQ_CLIENT_RECONNECT_Q_MGR),
        property(WMQ_CLIENT_RECONNECT_TIMEOUT, WMQ_CLIENT_RECONNECT_TIMEOUT_DEFAULT)
            .admin("CRT", "CLIENTRECONNECTTIMEOUT")
            .atLeast(0),
        property(WMQ_CONNECT_OPTIONS, MQCNO_STANDARD_BINDING)
            .admin("CTO", "CNOPT", "CONNOPT")
            .refusedIf(
                options -> ((int) options & SERIALIZE_OR_RESTRICT) != 0,
                "Only z/OS serializes or restricts connection tags. Leave those options out."));
  }

  private static List<Definition> security() {
    return List.of(
        text(USERID).admin("USERID", "USERNAME"),
        text(PASSWORD).admin("PASSWORD").secret(),
        property(USER_AUTHENTICATION_MQCSP, true).noEffect(),
        text(WMQ_SSL_CIPHER_SUITE).admin("SCPHS", "SSLCIPHERSUITE"),
        text(WMQ_SSL_CIPHER_SPEC),
        text(WMQ_SSL_PEER_NAME).admin("SPEER", "SSLPEERNAME"),
        property(WMQ_SSL_SOCKET_FACTORY, SSLSocketFactory.class),
        property(WMQ_SSL_FIPS_REQUIRED, false).admin("SFIPS", "SSLFIPSREQUIRED"),
        property(CERTIFICATE_VALIDATION_POLICY, MQ_CERT_VAL_POLICY_ANY)
            .admin("CERTVALPO")
            .word("ANY", MQ_CERT_VAL_POLICY_ANY)
            .word("RFC5280", MQ_CERT_VAL_POLICY_RFC5280)
            .word("NONE", MQ_CERT_VAL_POLICY_NONE));
  }

  private static List<Definition> behaviour() {
    return List.of(
        text(CLIENT_ID).admin("CID", "CLIENTID"),
        text(WMQ_CF_DESCRIPTION).admin("DESC", "DESCRIPTION"),
        property(WMQ_TEMPORARY_MODEL, "SYSTEM.DEFAULT.MODEL.QUEUE")
            .admin("TM", "TEMPMODEL")
            .maxLength(MQ_Q_NAME_LENGTH),
        property(WMQ_TEMP_Q_PREFIX, "")
            .admin("TQPFX", "TQP", "TEMPQPREFIX")
            .valid(
                "up to 33 characters, of which the last is *",
                prefix -> prefix.toString().matches("([^*]{0,32}\\*)?")),
        property(WMQ_TEMP_TOPIC_PREFIX, "").admin("TTP", "TEMPTOPICPREFIX"),
        property(WMQ_TARGET_CLIENT_MATCHING, true).admin("TCM", "TARGCLIENTMATCHING"),
        property(WMQ_MAP_NAME_STYLE, WMQ_MAP_NAME_STYLE_STANDARD)
            .admin("MNS", "MNST", "MAPNAMESTYLE")
            .word("STANDARD", WMQ_MAP_NAME_STYLE_STANDARD)
            .word("COMPATIBLE", WMQ_MAP_NAME_STYLE_COMPATIBLE),
        property(WMQ_WILDCARD_FORMAT, WMQ_WILDCARD_TOPIC_ONLY)
            .admin("WCFMT", "WILDCARDFORMAT")
            .word("TOPIC_ONLY", WMQ_WILDCARD_TOPIC_ONLY)
            .word("CHAR_ONLY", WMQ_WILDCARD_CHAR_ONLY),
        property(WMQ_SEND_CHECK_COUNT, 0).admin("SCC", "SENDCHECKCOUNT").atLeast(0),
        property(WMQ_SYNCPOINT_ALL_GETS, false).admin("SPAG", "SYNCPOINTALLGETS"),
        property(ASYNC_EXCEPTIONS, ASYNC_EXCEPTIONS_CONNECTIONBROKEN)
            .admin("AEX", "ASYNCEXCEPTION")
            .word("ALL", ASYNC_EXCEPTIONS_ALL)
            .word("CONNECTIONBROKEN", ASYNC_EXCEPTIONS_CONNECTIONBROKEN),
        property(WMQ_CLONE_SUPPORT, WMQ_CLONE_DISABLED)
            .admin("CLS", "CLONESUPP")
            .word("DISABLED", WMQ_CLONE_DISABLED)
            .word("ENABLED", WMQ_CLONE_ENABLED));
  }

  private static Definition httpsPolicy(String key) {
    return property(key, MQ_HTTPSCERTVAL_DEFAULT)
        .word("DEFAULT", MQ_HTTPSCERTVAL_DEFAULT)
        .word("ANY", MQ_HTTPSCERTVAL_ANY)
        .word("NONE", MQ_HTTPSCERTVAL_NONE)
        .word("HOSTNAMECN", MQ_HTTPSCERTVAL_HOSTNAMECN);
  }

  static Definition failIfQuiesce() {
    return property(WMQ_FAIL_IF_QUIESCE, WMQ_FIQ_YES)
        .admin("FIQ", "FAILIFQUIESCE")
        .word("NO", WMQ_FIQ_NO)
        .word("YES", WMQ_FIQ_YES);
  }

  private static List<Definition> refused() {
    return List.of(
        text(WMQ_SECURITY_EXIT).admin("SCX", "SECEXIT").refused(NO_EXITS),
        text(WMQ_SEND_EXIT).admin("SDX", "SENDEXIT").refused(NO_EXITS),
        text(WMQ_RECEIVE_EXIT).admin("RCX", "RECEXIT").refused(NO_EXITS),
        text(WMQ_SSL_CERT_STORES_STR).admin("SCRL", "SSLCRL").refused(NO_CRL_STORES),
        property(WMQ_SSL_CERT_STORES_COL, Collection.class).refused(NO_CRL_STORES),
        text(TOKEN_ENDPOINT).refused(NO_TOKENS));
  }

  private static List<Definition> tuning() {
    return Stream.of(
            failIfQuiesce(),
            property(WMQ_QMGR_CCSID, 819).admin("CCS", "CCSID").range(0, 65535),
            property(WMQ_PROVIDER_VERSION, WMQ_PROVIDER_VERSION_DEFAULT)
                .admin("PVER", "PROVIDERVERSION"),
            property(WMQ_SHARE_CONV_ALLOWED, WMQ_SHARE_CONV_ALLOWED_YES)
                .admin("SCALD", "SHARECONVALLOWED")
                .word("NO", WMQ_SHARE_CONV_ALLOWED_NO)
                .word("YES", WMQ_SHARE_CONV_ALLOWED_YES),
            property(WMQ_BALANCING_APPLICATION_TYPE, WMQ_BALANCING_APPLICATION_TYPE_SIMPLE)
                .admin("BALTYPE")
                .word("SIMPLE", WMQ_BALANCING_APPLICATION_TYPE_SIMPLE)
                .word("REQUEST_REPLY", WMQ_BALANCING_APPLICATION_TYPE_REQUEST_REPLY),
            property(WMQ_BALANCING_OPTIONS, WMQ_BALANCING_OPTIONS_NONE)
                .admin("BALOPTIONS", "OPTIONS")
                .word("IGNNONE", WMQ_BALANCING_OPTIONS_NONE)
                .word("IGNTRANS", WMQ_BALANCING_OPTIONS_IGNORE_TRANSACTIONS),
            property(WMQ_BALANCING_TIMEOUT, WMQ_BALANCING_TIMEOUT_AS_DEFAULT)
                .admin("BALTIMEOUT", "TIMEOUT")
                .word("NEVER", WMQ_BALANCING_TIMEOUT_NEVER)
                .word("DEFAULT", WMQ_BALANCING_TIMEOUT_AS_DEFAULT)
                .atLeast(0),
            property(WMQ_HEADER_COMP, Object.class).admin("HC", "COMPHDR"),
            property(WMQ_MSG_COMP, Object.class).admin("MC", "COMPMSG"),
            property(WMQ_CONNECTION_TAG, Object.class).admin("CT", "CNTAG", "CONNTAG"),
            property(WMQ_SSL_KEY_RESETCOUNT, 0).admin("SRC", "SSLRESETCOUNT").range(0, 999_999_999),
            property(WMQ_MSG_BATCH_SIZE, WMQ_MSG_BATCH_SIZE_DEFAULT)
                .admin("MBS", "MSGBATCHSZ")
                .atLeast(0),
            property(WMQ_MESSAGE_RETENTION, WMQ_MRET_YES)
                .admin("MRET", "MSGRETENTION")
                .word("NO", WMQ_MRET_NO)
                .word("YES", WMQ_MRET_YES),
            property(WMQ_POLLING_INTERVAL, WMQ_POLLING_INTERVAL_DEFAULT)
                .admin("PINT", "POLLINGINT")
                .atLeast(0),
            property(WMQ_RESCAN_INTERVAL, WMQ_RESCAN_INTERVAL_DEFAULT)
                .admin("RINT", "RESCANINT")
                .atLeast(0),
            property(WMQ_USE_CONNECTION_POOLING, true).admin("UCP", "USECONNPOOLING"),
            text(WMQ_SECURITY_EXIT_INIT).admin("SCXI", "SECEXITINIT").secret(),
            text(WMQ_SEND_EXIT_INIT).admin("SDXI", "SENDEXITINIT").secret(),
            text(WMQ_RECEIVE_EXIT_INIT).admin("RCXI", "RECEXITINIT").secret(),
            text(TOKEN_CLIENT_ID),
            text(TOKEN_CLIENT_SECRET).secret(),
            property(TOKEN_SSL_SOCKET_FACTORY, SSLSocketFactory.class),
            httpsPolicy(TOKEN_HTTPS_CERT_VALIDATION_POLICY),
            property(RTT_MULTICAST, RTT_MULTICAST_DISABLED).admin("MCAST", "MULTICAST"),
            property(RTT_DIRECT_AUTH, RTT_DIRECT_AUTH_BASIC).admin("DAUTH", "DIRECTAUTH"),
            text(RTT_PROXY_HOSTNAME).admin("PHOST", "PROXYHOSTNAME"),
            property(RTT_PROXY_PORT, 443).admin("PPORT", "PROXYPORT").range(0, 65535),
            property(WMQ_MAX_BUFFER_SIZE, 1000).admin("MBSZ", "MAXBUFFSIZE").atLeast(0))
        .map(Definition::noEffect)
        .toList();
  }

  /** These steer IBM's client when it publishes through the queued broker of MQ 6. */
  private static List<Definition> queuedBroker() {
    return Stream.of(
            property(WMQ_BROKER_VERSION, WMQ_BROKER_UNSPECIFIED)
                .admin("BVER", "BROKERVER")
                .word("V1", WMQ_BROKER_V1)
                .word("V2", WMQ_BROKER_V2)
                .word("UNSPECIFIED", WMQ_BROKER_UNSPECIFIED),
            property(WMQ_BROKER_QMGR, "").admin("BQM", "BROKERQMGR"),
            property(WMQ_BROKER_CONTROLQ, WMQ_PS_CONTROL_QUEUE).admin("BCON", "BROKERCONQ"),
            property(WMQ_BROKER_PUBQ, WMQ_PS_DEFAULT_STREAM_QUEUE).admin("BPUB", "BROKERPUBQ"),
            property(WMQ_BROKER_SUBQ, WMQ_PS_DEF_ND_SHARED_QUEUE).admin("BSUB", "BROKERSUBQ"),
            property(WMQ_BROKER_CC_SUBQ, WMQ_CC_DEF_ND_SHARED_QUEUE).admin("CCSUB", "BROKERCCSUBQ"),
            property(WMQ_CLEANUP_LEVEL, WMQ_CLEANUP_SAFE)
                .admin("CL", "CLEANUP")
                .range(WMQ_CLEANUP_AS_PROPERTY, WMQ_CLEANUP_NONDUR),
            property(WMQ_CLEANUP_INTERVAL, WMQ_CLEANUP_INTERVAL_DEFAULT)
                .admin("CLINT", "CLEANUPINT")
                .atLeast(0),
            property(WMQ_MESSAGE_SELECTION, WMQ_MSEL_CLIENT)
                .admin("MSEL", "MSGSELECTION")
                .word("CLIENT", WMQ_MSEL_CLIENT)
                .word("BROKER", WMQ_MSEL_BROKER),
            property(WMQ_SUBSCRIPTION_STORE, WMQ_SUBSTORE_BROKER)
                .admin("SUBST", "SS", "SUBSTORE")
                .word("QUEUE", WMQ_SUBSTORE_QUEUE)
                .word("BROKER", WMQ_SUBSTORE_BROKER)
                .word("MIGRATE", WMQ_SUBSTORE_MIGRATE),
            property(WMQ_SPARSE_SUBSCRIPTIONS, false).admin("SSUBS", "SPARSESUBS"),
            property(WMQ_PUB_ACK_INTERVAL, WMQ_PUB_ACK_INTERVAL_DEFAULT)
                .admin("PAI", "PUBACKINT")
                .atLeast(0),
            property(WMQ_STATUS_REFRESH_INTERVAL, WMQ_STATUS_REFRESH_INTERVAL_DEFAULT)
                .admin("SRI", "STATREFRESHINT")
                .atLeast(0),
            property(WMQ_OPT_PUB, false).admin("OPTPUB", "OPTIMISTICPUBLICATION"),
            property(WMQ_OUTCOME_NOTIFICATION, true).admin("NOTIFY", "OUTCOMENOTIFICATION"),
            property(WMQ_PROCESS_DURATION, WMQ_PROCESSING_UNKNOWN)
                .admin("PROCDUR", "PROCESSDURATION")
                .word("UNKNOWN", WMQ_PROCESSING_UNKNOWN)
                .word("SHORT", WMQ_PROCESSING_SHORT),
            property(WMQ_RECEIVE_ISOLATION, WMQ_RCVISOL_COMMITTED)
                .admin("RCVISOL", "RECEIVEISOLATION")
                .word("COMMITTED", WMQ_RCVISOL_COMMITTED)
                .word("UNCOMMITTED", WMQ_RCVISOL_UNCOMMITTED))
        .map(Definition::noEffect)
        .toList();
  }
}
