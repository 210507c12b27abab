package com.ibm.msg.client.jakarta.wmq.common.internal;

import static com.ibm.mq.constants.CMQC.MQ_MSG_ID_LENGTH;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.util.Arrays;
import java.util.HexFormat;

/** Converts message and correlation ids between bytes and JMS's text. */
public final class WMQUtils {
  private static final String PREFIX = "ID:";

  private WMQUtils() {}

  /** Returns 24 bytes: those in hex after "ID:", or else the text's in UTF-8, cut or padded. */
  public static byte[] stringToId(String id) throws JMSException {
    if (id == null) {
      return null;
    }
    try {
      byte[] bytes =
          id.startsWith(PREFIX)
              ? HexFormat.of().parseHex(id, PREFIX.length(), id.length())
              : id.getBytes(java.nio.charset.StandardCharsets.UTF_8);
      return Arrays.copyOf(bytes, MQ_MSG_ID_LENGTH);
    } catch (IllegalArgumentException e) {
      throw Problem.BAD_VALUE.notAllowed("id", id, "ID: and pairs of hex digits");
    }
  }

  public static String idToString(byte[] id) {
    return id == null ? null : PREFIX + HexFormat.of().formatHex(id);
  }
}
