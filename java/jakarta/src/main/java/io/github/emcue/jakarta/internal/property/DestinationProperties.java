package io.github.emcue.jakarta.internal.property;

import static com.ibm.mq.constants.CMQC.MQ_Q_MGR_NAME_LENGTH;
import static com.ibm.mq.constants.CMQC.MQ_Q_NAME_LENGTH;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.CCSID_UTF8;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.DELIVERY_MODE;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.DESTINATION_NAME;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMS_IBM_UNMAPPABLE_ACTION;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.JMS_IBM_UNMAPPABLE_REPLACEMENT;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.TIME_TO_LIVE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_MULTICAST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.RTT_MULTICAST_ASCF;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_ALTERNATE_USER_ID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_CC_DUR_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_DUR_SUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_PUBQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_PUBQ_QMGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_UNSPECIFIED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_V1;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_V2;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_BROKER_VERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CCSID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CC_DEF_D_SHARED_QUEUE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_JMS_COMPLIANT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_NONJMS_MQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_DEST_DESCRIPTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_ENCODING;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_ENCODING_NATIVE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_EXPIRY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_EXP_APP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_EXP_UNLIMITED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MDCTX_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MDCTX_SET_ALL_CONTEXT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MDCTX_SET_IDENTITY_CONTEXT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_BODY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_BODY_JMS;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_BODY_MQ;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MESSAGE_BODY_UNSPECIFIED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MQMD_MESSAGE_CONTEXT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MQMD_READ_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_MQMD_WRITE_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PERSISTENCE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PER_APP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PER_NON;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PER_NPHIGH;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PER_PER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PER_QDEF;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PRIORITY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PRI_APP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PRI_QDEF;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PS_DEF_D_SHARED_QUEUE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUT_ASYNC_ALLOWED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUT_ASYNC_ALLOWED_AS_DEST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUT_ASYNC_ALLOWED_DISABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PUT_ASYNC_ALLOWED_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QUEUE_MANAGER;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_ALLOWED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_ALLOWED_AS_DEST;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_ALLOWED_DISABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_ALLOWED_ENABLED;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_CLOSE_POLICY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_DELIVERALL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_READ_AHEAD_DELIVERCURRENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_CCSID;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_CONVERSION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_CONVERSION_CLIENT_MSG;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_RECEIVE_CONVERSION_QMGR;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_REPLYTO_STYLE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_REPLY_TO_STYLE_DEFAULT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_REPLY_TO_STYLE_MQMD;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_REPLY_TO_STYLE_RFH2;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_TARGET_CLIENT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_CHAR_ONLY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_FORMAT;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_WILDCARD_TOPIC_ONLY;
import static io.github.emcue.jakarta.internal.property.Definition.property;
import static io.github.emcue.jakarta.internal.property.Definition.text;

import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The properties of queues and topics. Their keys are also the keys of a URI. */
public final class DestinationProperties {
  public static final PropertyTable QUEUE =
      table(
          text(DESTINATION_NAME)
              .admin("QU", "QUEUE")
              .valid(
                  "a queue's name of up to 48 characters, or a URI that starts with queue://",
                  DestinationProperties::isQueueName),
          property(WMQ_QUEUE_MANAGER, "")
              .admin("QMGR", "QMANAGER")
              .maxLength(MQ_Q_MGR_NAME_LENGTH));

  public static final PropertyTable TOPIC =
      table(
          text(DESTINATION_NAME).admin("TOP", "TOPIC"),
          property(WMQ_WILDCARD_FORMAT, WMQ_WILDCARD_TOPIC_ONLY)
              .admin("WCFMT", "WILDCARDFORMAT")
              .word("TOPIC_ONLY", WMQ_WILDCARD_TOPIC_ONLY)
              .word("CHAR_ONLY", WMQ_WILDCARD_CHAR_ONLY),
          property(WMQ_BROKER_VERSION, WMQ_BROKER_V1)
              .admin("BVER", "BROKERVER")
              .word("V1", WMQ_BROKER_V1)
              .word("V2", WMQ_BROKER_V2)
              .word("UNSPECIFIED", WMQ_BROKER_UNSPECIFIED)
              .noEffect(),
          property(WMQ_BROKER_DUR_SUBQ, WMQ_PS_DEF_D_SHARED_QUEUE)
              .admin("BDSUB", "BROKERDURSUBQ")
              .noEffect(),
          property(WMQ_BROKER_CC_DUR_SUBQ, WMQ_CC_DEF_D_SHARED_QUEUE)
              .admin("CCDSUB", "BROKERCCDURSUBQ")
              .noEffect(),
          property(WMQ_BROKER_PUBQ, "").admin("BPUB", "BROKERPUBQ").noEffect(),
          property(WMQ_BROKER_PUBQ_QMGR, "").admin("BPQM", "BROKERPUBQMGR").noEffect(),
          property(RTT_MULTICAST, RTT_MULTICAST_ASCF).admin("MCAST", "MULTICAST").noEffect());

  private DestinationProperties() {}

  private static boolean isQueueName(Object name) {
    return name.toString().length() <= MQ_Q_NAME_LENGTH && !name.toString().contains("?");
  }

  private static PropertyTable table(Definition... own) {
    return new PropertyTable(
        Map.of(DELIVERY_MODE, WMQ_PERSISTENCE, TIME_TO_LIVE, WMQ_EXPIRY),
        Stream.concat(Stream.of(own), common()).toArray(Definition[]::new));
  }

  private static Stream<Definition> common() {
    return Stream.of(
        property(WMQ_TARGET_CLIENT, WMQ_CLIENT_JMS_COMPLIANT)
            .admin("TC", "TARGCLIENT")
            .word("JMS", WMQ_CLIENT_JMS_COMPLIANT)
            .word("MQ", WMQ_CLIENT_NONJMS_MQ),
        property(WMQ_PERSISTENCE, WMQ_PER_APP)
            .admin("PER", "PERSISTENCE")
            .word("APP", WMQ_PER_APP)
            .word("QDEF", WMQ_PER_QDEF)
            .word("NON", WMQ_PER_NON)
            .word("PERS", WMQ_PER_PER)
            .word("HIGH", WMQ_PER_NPHIGH),
        property(WMQ_PRIORITY, WMQ_PRI_APP)
            .admin("PRI", "PRIORITY")
            .word("APP", WMQ_PRI_APP)
            .word("QDEF", WMQ_PRI_QDEF)
            .range(0, 9),
        property(WMQ_EXPIRY, (long) WMQ_EXP_APP)
            .admin("EXP", "EXPIRY")
            .word("APP", (long) WMQ_EXP_APP)
            .word("UNLIM", (long) WMQ_EXP_UNLIMITED)
            .atLeast(1),
        property(WMQ_CCSID, CCSID_UTF8).admin("CCS", "CCSID").range(0, 65535),
        property(WMQ_ENCODING, WMQ_ENCODING_NATIVE)
            .admin("ENC", "ENCODING")
            .word("NATIVE", WMQ_ENCODING_NATIVE)
            .range(0, 0xfff),
        property(WMQ_MESSAGE_BODY, WMQ_MESSAGE_BODY_UNSPECIFIED)
            .admin("MBODY", "MSGBODY")
            .word("JMS", WMQ_MESSAGE_BODY_JMS)
            .word("MQ", WMQ_MESSAGE_BODY_MQ)
            .word("UNSPECIFIED", WMQ_MESSAGE_BODY_UNSPECIFIED),
        property(WMQ_MQMD_READ_ENABLED, false).admin("MDR", "MDREAD"),
        property(WMQ_MQMD_WRITE_ENABLED, false).admin("MDW", "MDWRITE"),
        property(WMQ_MQMD_MESSAGE_CONTEXT, WMQ_MDCTX_DEFAULT)
            .admin("MDCTX", "MDMSGCTX")
            .word("DEFAULT", WMQ_MDCTX_DEFAULT)
            .word("SET_IDENTITY_CONTEXT", WMQ_MDCTX_SET_IDENTITY_CONTEXT)
            .word("SET_ALL_CONTEXT", WMQ_MDCTX_SET_ALL_CONTEXT),
        property(WMQ_REPLYTO_STYLE, WMQ_REPLY_TO_STYLE_DEFAULT)
            .admin("RTOST", "REPLYTOSTYLE")
            .word("DEFAULT", WMQ_REPLY_TO_STYLE_DEFAULT)
            .word("MQMD", WMQ_REPLY_TO_STYLE_MQMD)
            .word("RFH2", WMQ_REPLY_TO_STYLE_RFH2),
        property(WMQ_RECEIVE_CONVERSION, WMQ_RECEIVE_CONVERSION_CLIENT_MSG)
            .admin("RCNV", "RECEIVECONVERSION")
            .word("CLIENT_MSG", WMQ_RECEIVE_CONVERSION_CLIENT_MSG)
            .word("QMGR", WMQ_RECEIVE_CONVERSION_QMGR),
        property(WMQ_RECEIVE_CCSID, CCSID_UTF8).admin("RCCS", "RECEIVECCSID").range(0, 65535),
        property(JMS_IBM_UNMAPPABLE_ACTION, "REPORT")
            .admin("UMA", "UNMAPPABLEACTION")
            .valid("REPORT, REPLACE or IGNORE", Set.of("REPORT", "REPLACE", "IGNORE")::contains),
        property(JMS_IBM_UNMAPPABLE_REPLACEMENT, (byte) '?').admin("UMR", "UNMAPPABLEREPLACEMENT"),
        text(WMQ_ALTERNATE_USER_ID).admin("ALTU"),
        FactoryProperties.failIfQuiesce(),
        property(WMQ_PUT_ASYNC_ALLOWED, WMQ_PUT_ASYNC_ALLOWED_AS_DEST)
            .admin("PAALD", "PUTASYNCALLOWED")
            .word("AS_DEST", WMQ_PUT_ASYNC_ALLOWED_AS_DEST)
            .word("NO", WMQ_PUT_ASYNC_ALLOWED_DISABLED)
            .word("YES", WMQ_PUT_ASYNC_ALLOWED_ENABLED),
        property(WMQ_READ_AHEAD_ALLOWED, WMQ_READ_AHEAD_ALLOWED_AS_DEST)
            .admin("RAALD", "READAHEADALLOWED")
            .word("AS_DEST", WMQ_READ_AHEAD_ALLOWED_AS_DEST)
            .word("NO", WMQ_READ_AHEAD_ALLOWED_DISABLED)
            .word("YES", WMQ_READ_AHEAD_ALLOWED_ENABLED)
            .noEffect(),
        property(WMQ_READ_AHEAD_CLOSE_POLICY, WMQ_READ_AHEAD_DELIVERALL)
            .admin("RACP", "READAHEADCLOSEPOLICY")
            .word("DELIVER_CURRENT", WMQ_READ_AHEAD_DELIVERCURRENT)
            .word("DELIVER_ALL", WMQ_READ_AHEAD_DELIVERALL)
            .noEffect(),
        text(WMQ_DEST_DESCRIPTION).admin("DESC", "DESCRIPTION"));
  }
}
