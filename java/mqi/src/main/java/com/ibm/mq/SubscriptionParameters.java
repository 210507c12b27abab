package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.protocol.SD;
import java.util.Map;

/** Copies between an MQSD and the table in which a program gives its less common fields. */
final class SubscriptionParameters {
  private SubscriptionParameters() {}

  static void read(Map<?, ?> parameters, SD sd) throws MQException {
    TypedTable table = new TypedTable(parameters, CMQC.MQRC_SD_ERROR);
    sd.subExpiry = table.number(CMQC.MQSUB_PROP_SUBSCRIPTION_EXPIRY, sd.subExpiry);
    sd.pubPriority = table.number(CMQC.MQSUB_PROP_PUBLICATION_PRIORITY, sd.pubPriority);
    sd.subUserData = table.text(CMQC.MQSUB_PROP_SUBSCRIPTION_USER_DATA);
    sd.pubApplIdentityData = table.text(CMQC.MQSUB_PROP_PUBLICATION_APPLICATIONID_DATA);
    byte[] correlId = table.get(CMQC.MQSUB_PROP_SUBSCRIPTION_CORRELATION_ID, byte[].class);
    sd.subCorrelID = DescriptorText.field(correlId, sd.subCorrelID);
    byte[] token = table.get(CMQC.MQSUB_PROP_PUBLICATION_ACCOUNTING_TOKEN, byte[].class);
    sd.pubAccountingToken = DescriptorText.field(token, sd.pubAccountingToken);
  }

  @SuppressWarnings("unchecked") // IBM's signature has a raw table, which takes any value
  static void write(SD sd, Map<?, ?> parameters) {
    Map<Object, Object> table = (Map<Object, Object>) parameters;
    table.put(CMQC.MQSUB_PROP_SUBSCRIPTION_EXPIRY, sd.subExpiry);
    table.put(CMQC.MQSUB_PROP_PUBLICATION_PRIORITY, sd.pubPriority);
    table.put(CMQC.MQSUB_PROP_SUBSCRIPTION_USER_DATA, sd.subUserData);
    table.put(CMQC.MQSUB_PROP_PUBLICATION_APPLICATIONID_DATA, sd.pubApplIdentityData);
    table.put(CMQC.MQSUB_PROP_SUBSCRIPTION_CORRELATION_ID, sd.subCorrelID);
    table.put(CMQC.MQSUB_PROP_PUBLICATION_ACCOUNTING_TOKEN, sd.pubAccountingToken);
  }
}
