package io.github.emcue.jakarta.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.mq.constants.CMQC;
import com.ibm.msg.client.jakarta.jms.JmsConstants;
import io.github.emcue.internal.protocol.Property;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The names and values of properties, as the folders of an MQRFH2 have them. */
final class Folders {
  static final String DOMAIN = "mcd.Msd";
  static final String SET = "mcd.Set";
  static final String TYPE = "mcd.Type";
  static final String FORMAT = "mcd.Fmt";
  static final String NULL_BODY = "mcd.msgbody";
  static final String DESTINATION = "jms.Dst";
  static final String REPLY_TO = "jms.Rto";
  static final String TIMESTAMP = "jms.Tms";
  static final String EXPIRATION = "jms.Exp";
  static final String CORRELATION_ID = "jms.Cid";
  static final String DELIVERY_MODE = "jms.Dlv";
  static final String PRIORITY = "jms.Pri";
  static final String GROUP_ID = "jms.Gid";
  static final String GROUP_SEQUENCE = "jms.Seq";
  static final String DELIVERY_TIME = "mqext.Dlt";
  static final String TOPIC = "mqps.Top";
  static final String RETAINED = "mqps.Ret";
  static final String USER_DATA = "mqps.Sud";

  private static final String USER_FOLDER = "usr.";

  /** It stands for a dot inside one element's name. */
  private static final char INNER_DOT = '\u2024';

  /** The folders that hold properties without having to say so. */
  private static final Set<String> DEFINED =
      Set.of(
          "mcd",
          "jms",
          "usr",
          "mqext",
          "mq",
          "mq_usr",
          "mqps",
          "mqpse",
          "mqtt",
          "mqema",
          "mq_svc",
          "ibm",
          "sib",
          "sib_context",
          "sib_usr");

  /** The folders of commands, and the prefixes that selectors reserve. */
  private static final Set<String> OTHER_RESERVED = Set.of("psc", "pscr", "Root", "Body");

  private static final Map<String, String> FULL_NAMES =
      Map.of(
          JmsConstants.JMS_IBM_ARM_CORRELATOR, "mqext.Arm",
          JmsConstants.JMS_IBM_WAS_RM_CORRELATOR, "mqext.Wrm");

  private static final Map<String, String> JMS_NAMES =
      FULL_NAMES.entrySet().stream()
          .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

  private Folders() {}

  static boolean holdsProperties(String folder) {
    return DEFINED.contains(folder);
  }

  private static boolean isReserved(String folder) {
    return DEFINED.contains(folder) || OTHER_RESERVED.contains(folder);
  }

  /** Returns the full name of a program's property. */
  static String fullName(String name) {
    int dot = name.indexOf('.');
    if (dot < 0) {
      return FULL_NAMES.getOrDefault(name, USER_FOLDER + name);
    }
    return isReserved(name.substring(0, dot)) ? USER_FOLDER + name.replace('.', INNER_DOT) : name;
  }

  /** Returns the name by which a program knows a property, or null if it is MQ's own. */
  static String jmsName(String fullName) {
    if (fullName.startsWith(USER_FOLDER)) {
      return fullName.substring(USER_FOLDER.length()).replace(INNER_DOT, '.');
    }
    return isReserved(fullName.substring(0, Math.max(0, fullName.indexOf('.'))))
        ? JMS_NAMES.get(fullName)
        : fullName.replace(INNER_DOT, '.');
  }

  /** Returns a property. A character, which only a foreign message can have, becomes a string. */
  static Property property(String fullName, Object value) {
    Property p = new Property();
    p.name = fullName;
    p.support = CMQC.MQPD_SUPPORT_OPTIONAL;
    p.copyOptions = CMQC.MQCOPY_DEFAULT;
    if (value == null) {
      p.type = CMQC.MQTYPE_NULL;
    } else if (value instanceof Integer v) {
      number(p, CMQC.MQTYPE_INT32, Integer.BYTES, v);
    } else if (value instanceof Long v) {
      number(p, CMQC.MQTYPE_INT64, Long.BYTES, v);
    } else if (value instanceof Boolean v) {
      number(p, CMQC.MQTYPE_BOOLEAN, Integer.BYTES, v ? 1 : 0);
    } else if (value instanceof Byte v) {
      number(p, CMQC.MQTYPE_INT8, Byte.BYTES, v);
    } else if (value instanceof Short v) {
      number(p, CMQC.MQTYPE_INT16, Short.BYTES, v);
    } else if (value instanceof Float v) {
      number(p, CMQC.MQTYPE_FLOAT32, Float.BYTES, Float.floatToIntBits(v));
    } else if (value instanceof Double v) {
      number(p, CMQC.MQTYPE_FLOAT64, Double.BYTES, Double.doubleToLongBits(v));
    } else if (value instanceof byte[] v) {
      p.type = CMQC.MQTYPE_BYTE_STRING;
      p.value = v;
    } else {
      p.type = CMQC.MQTYPE_STRING;
      p.value = value.toString().getBytes(UTF_8);
    }
    return p;
  }

  private static void number(Property p, int type, int size, long bits) {
    p.type = type;
    p.value = new byte[size];
    for (int i = 0; i < size; i++) {
      p.value[i] = (byte) (bits >> (Byte.SIZE * i));
    }
  }

  /** Returns a property's value. The queue manager has checked its length. */
  static Object value(Property p) {
    ByteBuffer bytes = ByteBuffer.wrap(p.value).order(ByteOrder.LITTLE_ENDIAN);
    return switch (p.type) {
      case CMQC.MQTYPE_NULL -> null;
      case CMQC.MQTYPE_STRING -> new String(p.value, UTF_8);
      case CMQC.MQTYPE_BOOLEAN -> bytes.getInt() != 0;
      case CMQC.MQTYPE_INT8 -> bytes.get();
      case CMQC.MQTYPE_INT16 -> bytes.getShort();
      case CMQC.MQTYPE_INT32 -> bytes.getInt();
      case CMQC.MQTYPE_INT64 -> bytes.getLong();
      case CMQC.MQTYPE_FLOAT32 -> bytes.getFloat();
      case CMQC.MQTYPE_FLOAT64 -> bytes.getDouble();
      default -> p.value;
    };
  }
}
