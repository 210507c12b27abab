package io.github.emcue.jakarta.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.mq.constants.CMQC;
import com.ibm.msg.client.jakarta.jms.JmsConstants;
import io.github.emcue.internal.protocol.MD;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Conversions;
import io.github.emcue.jakarta.internal.message.MessageProperties;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Set;

/** The JMSX and JMS_IBM properties that stand for parts of the MQMD, and so go in no folder. */
final class IbmProperties {
  /** Each property's bits of Report. */
  private static final Map<String, Integer> REPORTS =
      Map.of(
          JmsConstants.JMS_IBM_REPORT_EXCEPTION, CMQC.MQRO_EXCEPTION_WITH_FULL_DATA,
          JmsConstants.JMS_IBM_REPORT_EXPIRATION, CMQC.MQRO_EXPIRATION_WITH_FULL_DATA,
          JmsConstants.JMS_IBM_REPORT_COA, CMQC.MQRO_COA_WITH_FULL_DATA,
          JmsConstants.JMS_IBM_REPORT_COD, CMQC.MQRO_COD_WITH_FULL_DATA,
          JmsConstants.JMS_IBM_REPORT_PAN, CMQC.MQRO_PAN,
          JmsConstants.JMS_IBM_REPORT_NAN, CMQC.MQRO_NAN,
          JmsConstants.JMS_IBM_REPORT_PASS_MSG_ID, CMQC.MQRO_PASS_MSG_ID,
          JmsConstants.JMS_IBM_REPORT_PASS_CORREL_ID, CMQC.MQRO_PASS_CORREL_ID,
          JmsConstants.JMS_IBM_REPORT_DISCARD_MSG, CMQC.MQRO_DISCARD_MSG,
          JmsConstants.JMS_IBM_REPORT_PASS_DISCARD_AND_EXPIRY, CMQC.MQRO_PASS_DISCARD_AND_EXPIRY);

  private static final Set<String> OTHERS =
      Set.of(
          JmsConstants.JMSX_APPID,
          JmsConstants.JMSX_USERID,
          JmsConstants.JMSX_DELIVERY_COUNT,
          JmsConstants.JMSX_GROUPID,
          JmsConstants.JMSX_GROUPSEQ,
          JmsConstants.JMS_IBM_LAST_MSG_IN_GROUP,
          JmsConstants.JMS_IBM_CHARACTER_SET,
          JmsConstants.JMS_IBM_ENCODING,
          JmsConstants.JMS_IBM_FORMAT,
          JmsConstants.JMS_IBM_FEEDBACK,
          JmsConstants.JMS_IBM_MSGTYPE,
          JmsConstants.JMS_IBM_PUTAPPLTYPE,
          JmsConstants.JMS_IBM_PUTDATE,
          JmsConstants.JMS_IBM_PUTTIME,
          JmsConstants.JMS_IBM_RETAIN,
          JmsConstants.JMS_IBM_SUBSCRIPTION_USER_DATA,
          JmsConstants.JMS_IBM_UNMAPPABLE_ACTION,
          JmsConstants.JMS_IBM_UNMAPPABLE_REPLACEMENT);

  private IbmProperties() {}

  static boolean includes(String name) {
    return OTHERS.contains(name)
        || REPORTS.containsKey(name)
        || name.startsWith(MessageProperties.DESCRIPTOR_PREFIX);
  }

  /** Returns a property as an int, or a default if it is absent or null. */
  static int intOr(Map<String, Object> properties, String name, int absent) throws JMSException {
    Object value = properties.get(name);
    return value == null ? absent : toInt(name, value);
  }

  static int toInt(String name, Object value) throws JMSException {
    try {
      return Conversions.toInt(value);
    } catch (JMSException | NumberFormatException e) {
      throw Problem.BAD_PROPERTY_TYPE.notAllowed(name, value, "an int");
    }
  }

  /** Returns the Report field that a message's properties ask for. */
  static int report(Map<String, Object> properties) throws JMSException {
    int report = CMQC.MQRO_NONE;
    for (String name : properties.keySet()) {
      Integer mask = REPORTS.get(name);
      if (mask != null) {
        int options = intOr(properties, name, CMQC.MQRO_NONE);
        if ((options & ~mask) != 0) {
          throw Problem.BAD_VALUE.notAllowed(
              name, options, "one of the MQRO_ constants of that name");
        }
        report |= options;
      }
    }
    return report;
  }

  /** Adds the properties that say who put a message, and when. Text keeps its padding. */
  static void addContext(MD md, Map<String, Object> properties) {
    properties.put(JmsConstants.JMSX_APPID, padded(md.putApplName));
    properties.put(JmsConstants.JMSX_USERID, padded(md.userIdentifier));
    properties.put(JmsConstants.JMS_IBM_PUTAPPLTYPE, md.putApplType);
    properties.put(JmsConstants.JMS_IBM_PUTDATE, padded(md.putDate));
    properties.put(JmsConstants.JMS_IBM_PUTTIME, padded(md.putTime));
  }

  /** Adds those that every received message has, and those for its report options. */
  static void addReceived(MD md, Content content, Map<String, Object> properties) {
    addContext(md, properties);
    properties.put(JmsConstants.JMSX_DELIVERY_COUNT, md.backoutCount + 1);
    properties.put(JmsConstants.JMS_IBM_CHARACTER_SET, TextCodec.name(content.ccsid()));
    properties.put(JmsConstants.JMS_IBM_ENCODING, content.encoding());
    properties.put(JmsConstants.JMS_IBM_FORMAT, content.format());
    properties.put(JmsConstants.JMS_IBM_MSGTYPE, md.msgType);
    if (md.feedback != CMQC.MQFB_NONE) {
      properties.put(JmsConstants.JMS_IBM_FEEDBACK, md.feedback);
    }
    REPORTS.forEach(
        (name, mask) -> {
          if ((md.report & mask) != 0) {
            properties.put(name, md.report & mask);
          }
        });
  }

  /** Returns a field's text, with blanks in place of a zero and all that follows it. */
  static String padded(byte[] field) {
    int end = 0;
    while (end < field.length && field[end] != 0) {
      end++;
    }
    return new String(field, 0, end, UTF_8) + " ".repeat(field.length - end);
  }
}
