package io.github.emcue.jakarta.internal.session;

import io.github.emcue.internal.protocol.MD;
import java.util.HexFormat;

/** A message's two identifiers in hexadecimal, by which it is known when it is met again. */
record MessageKey(String msgID, String correlID) {
  static MessageKey of(MD md) {
    HexFormat hex = HexFormat.of();
    return new MessageKey(hex.formatHex(md.msgID), hex.formatHex(md.correlID));
  }
}
