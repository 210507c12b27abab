package io.github.emcue.jakarta.internal.message;

import io.github.emcue.internal.format.NumericEncoding;
import jakarta.jms.JMSException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Writes a message's toString, in the layout that IBM's has in public logs. */
final class Description {
  private static final int TEXT_SHOWN = 100;
  private static final int BYTES_SHOWN = 400;
  private static final int BYTES_IN_LINE = 40;

  private final StringBuilder out = new StringBuilder();

  private Description() {}

  static String of(AbstractMessage message) throws JMSException {
    Body body = message.body();
    Description d = new Description();
    long delay = message.getJMSDeliveryTime() - message.getJMSTimestamp();
    d.field("JMSMessage class", body.domain());
    d.field("JMSType", message.getJMSType());
    d.field("JMSDeliveryMode", message.getJMSDeliveryMode());
    d.field("JMSDeliveryDelay", message.getJMSTimestamp() == 0 ? 0 : Math.max(0, delay));
    d.field("JMSDeliveryTime", message.getJMSDeliveryTime());
    d.field("JMSExpiration", message.getJMSExpiration());
    d.field("JMSPriority", message.getJMSPriority());
    d.field("JMSMessageID", message.getJMSMessageID());
    d.field("JMSTimestamp", message.getJMSTimestamp());
    d.field("JMSCorrelationID", message.getJMSCorrelationID());
    d.field("JMSDestination", message.getJMSDestination());
    d.field("JMSReplyTo", message.getJMSReplyTo());
    d.field("JMSRedelivered", message.getJMSRedelivered());
    for (Map.Entry<String, Object> property : new TreeMap<>(message.properties).entrySet()) {
      d.out
          .append("\n    ")
          .append(property.getKey())
          .append(": ")
          .append(show(property.getValue()));
    }
    d.body(body);
    return d.out.toString();
  }

  private void field(String name, Object value) {
    out.append(String.format(Locale.ROOT, "\n  %-17s %s", name + ":", value));
  }

  // An object is not shown, because only getObject may deserialize.
  private void body(Body body) {
    if (body instanceof Body.Text text) {
      text(String.valueOf(text.text()));
    } else if (body instanceof Body.UnreadableText text) {
      bytes(text.data());
    } else if (body instanceof Body.Bytes bytes) {
      bytes(bytes.data());
    } else if (body instanceof Body.WrittenBytes bytes) {
      bytes(bytes.writer().encoded(NumericEncoding.NORMAL));
    } else if (body instanceof Body.Entries map) {
      text(
          map.entries().entrySet().stream()
              .limit(TEXT_SHOWN)
              .map(entry -> entry.getKey() + "=" + show(entry.getValue()))
              .toList()
              .toString());
    } else if (body instanceof Body.Items stream) {
      text(stream.items().stream().limit(TEXT_SHOWN).map(Description::show).toList().toString());
    }
  }

  private void text(String text) {
    out.append('\n').append(text, 0, Math.min(text.length(), TEXT_SHOWN));
    out.append(text.length() > TEXT_SHOWN ? " ..." : "");
  }

  private void bytes(byte[] data) {
    for (int at = 0; at < Math.min(data.length, BYTES_SHOWN); at += BYTES_IN_LINE) {
      HexFormat.of()
          .formatHex(out.append('\n'), data, at, Math.min(data.length, at + BYTES_IN_LINE));
    }
    out.append(data.length > BYTES_SHOWN ? "\n..." : "");
  }

  private static Object show(Object value) {
    return value instanceof byte[] bytes
        ? HexFormat.of().withUpperCase().formatHex(bytes, 0, Math.min(bytes.length, BYTES_SHOWN))
        : value;
  }
}
