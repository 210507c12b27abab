package io.github.emcue.jakarta.internal.mapping;

import com.ibm.msg.client.jakarta.jms.JmsConstants;
import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.MD;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Conversions;
import jakarta.jms.JMSException;
import java.util.Arrays;
import java.util.Map;

/** Copies between an MQMD's fields and the JMS_IBM_MQMD properties, in one direction. */
final class DescriptorProperties {
  private final Map<String, Object> properties;
  private final boolean reading;

  private DescriptorProperties(Map<String, Object> properties, boolean reading) {
    this.properties = properties;
    this.reading = reading;
  }

  /** Sets a property for each field. */
  static void read(MD md, Map<String, Object> properties) throws JMSException {
    new DescriptorProperties(properties, true).copy(md);
  }

  /**
   * Sets each field that has a property, cut to its length. The queue manager ignores BackoutCount,
   * and context that the put's options do not set.
   */
  static void write(Map<String, Object> properties, MD md) throws JMSException {
    new DescriptorProperties(properties, false).copy(md);
  }

  private void copy(MD md) throws JMSException {
    md.report = number(JmsConstants.JMS_IBM_MQMD_REPORT, md.report);
    md.msgType = number(JmsConstants.JMS_IBM_MQMD_MSGTYPE, md.msgType);
    md.expiry = number(JmsConstants.JMS_IBM_MQMD_EXPIRY, md.expiry);
    md.feedback = number(JmsConstants.JMS_IBM_MQMD_FEEDBACK, md.feedback);
    md.encoding = number(JmsConstants.JMS_IBM_MQMD_ENCODING, md.encoding);
    md.codedCharSetID = number(JmsConstants.JMS_IBM_MQMD_CODEDCHARSETID, md.codedCharSetID);
    md.format = text(JmsConstants.JMS_IBM_MQMD_FORMAT, md.format);
    md.priority = number(JmsConstants.JMS_IBM_MQMD_PRIORITY, md.priority);
    md.persistence = number(JmsConstants.JMS_IBM_MQMD_PERSISTENCE, md.persistence);
    md.msgID = bytes(JmsConstants.JMS_IBM_MQMD_MSGID, md.msgID);
    md.correlID = bytes(JmsConstants.JMS_IBM_MQMD_CORRELID, md.correlID);
    md.backoutCount = number(JmsConstants.JMS_IBM_MQMD_BACKOUTCOUNT, md.backoutCount);
    md.replyToQ = text(JmsConstants.JMS_IBM_MQMD_REPLYTOQ, md.replyToQ);
    md.replyToQMgr = text(JmsConstants.JMS_IBM_MQMD_REPLYTOQMGR, md.replyToQMgr);
    md.userIdentifier = text(JmsConstants.JMS_IBM_MQMD_USERIDENTIFIER, md.userIdentifier);
    md.accountingToken = bytes(JmsConstants.JMS_IBM_MQMD_ACCOUNTINGTOKEN, md.accountingToken);
    md.applIdentityData = text(JmsConstants.JMS_IBM_MQMD_APPLIDENTITYDATA, md.applIdentityData);
    md.putApplType = number(JmsConstants.JMS_IBM_MQMD_PUTAPPLTYPE, md.putApplType);
    md.putApplName = text(JmsConstants.JMS_IBM_MQMD_PUTAPPLNAME, md.putApplName);
    md.putDate = text(JmsConstants.JMS_IBM_MQMD_PUTDATE, md.putDate);
    md.putTime = text(JmsConstants.JMS_IBM_MQMD_PUTTIME, md.putTime);
    md.applOriginData = text(JmsConstants.JMS_IBM_MQMD_APPLORIGINDATA, md.applOriginData);
    md.groupID = bytes(JmsConstants.JMS_IBM_MQMD_GROUPID, md.groupID);
    md.msgSeqNumber = number(JmsConstants.JMS_IBM_MQMD_MSGSEQNUMBER, md.msgSeqNumber);
    md.offset = number(JmsConstants.JMS_IBM_MQMD_OFFSET, md.offset);
    md.msgFlags = number(JmsConstants.JMS_IBM_MQMD_MSGFLAGS, md.msgFlags);
    md.originalLength = number(JmsConstants.JMS_IBM_MQMD_ORIGINALLENGTH, md.originalLength);
  }

  private int number(String name, int field) throws JMSException {
    if (reading) {
      properties.put(name, field);
    }
    return IbmProperties.intOr(properties, name, field);
  }

  private byte[] text(String name, byte[] field) throws JMSException {
    if (reading) {
      properties.put(name, IbmProperties.padded(field));
      return field;
    }
    String value = Conversions.toText(properties.get(name));
    return value == null ? field : FixedText.field(value, field.length);
  }

  private byte[] bytes(String name, byte[] field) throws JMSException {
    if (reading) {
      properties.put(name, field.clone());
      return field;
    }
    Object value = properties.get(name);
    if (value instanceof byte[] bytes) {
      return Arrays.copyOf(bytes, field.length);
    }
    if (value != null) {
      throw Problem.BAD_PROPERTY_TYPE.notAllowed(name, value, "a byte[], set by setObjectProperty");
    }
    return field;
  }
}
