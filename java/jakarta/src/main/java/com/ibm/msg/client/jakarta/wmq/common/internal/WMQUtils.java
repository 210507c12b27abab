package com.ibm.msg.client.jakarta.wmq.common.internal;

import static com.ibm.mq.constants.CMQC.MQ_MSG_ID_LENGTH;

import io.github.emcue.jakarta.internal.message.Ids;
import jakarta.jms.JMSException;
import java.util.Arrays;

/** Converts message and correlation ids between bytes and JMS's text. */
public final class WMQUtils {
  private WMQUtils() {}

  /** Returns 24 bytes: those in hex after "ID:", or else the text's in UTF-8, cut or padded. */
  public static byte[] stringToId(String id) throws JMSException {
    return id == null ? null : Arrays.copyOf(Ids.bytes(id), MQ_MSG_ID_LENGTH);
  }

  public static String idToString(byte[] id) {
    return id == null ? null : Ids.text(id);
  }
}
