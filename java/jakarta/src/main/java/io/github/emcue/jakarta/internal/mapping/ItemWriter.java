package io.github.emcue.jakarta.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.MessageProperties;
import jakarta.jms.JMSException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import java.util.Map;

/**
 * Writes the body of a map or stream message. Any character survives: one that XML forbids, or that
 * the character set lacks, is written as a reference.
 */
final class ItemWriter {
  static final String MAP = "map";
  static final String STREAM = "stream";
  static final String ITEM = "elt";

  private final StringBuilder out = new StringBuilder();

  /** It is null for UTF-8, which has every character. */
  private final CharsetEncoder encoder;

  ItemWriter(Charset charset) {
    encoder = charset.equals(UTF_8) ? null : charset.newEncoder();
  }

  String map(Map<String, Object> entries, boolean standardNames) throws JMSException {
    out.append('<').append(MAP).append('>');
    for (Map.Entry<String, Object> entry : entries.entrySet()) {
      String name = entry.getKey();
      if (standardNames) {
        out.append('<').append(ITEM).append(" name=\"");
        escape(name, true);
        out.append('"');
      } else if (MessageProperties.isIdentifier(name)) {
        out.append('<').append(name);
      } else {
        throw Problem.BAD_PROPERTY_NAME.exception(
            "The factory's map name style is COMPATIBLE, which cannot have the name '"
                + name
                + "'.");
      }
      finish(standardNames ? ITEM : name, entry.getValue());
    }
    return out.append("</").append(MAP).append('>').toString();
  }

  String stream(List<Object> items) {
    out.append('<').append(STREAM).append('>');
    for (Object item : items) {
      out.append('<').append(ITEM);
      finish(ITEM, item);
    }
    return out.append("</").append(STREAM).append('>').toString();
  }

  private void finish(String element, Object value) {
    if (value == null) {
      out.append(" xsi:nil=\"true\">");
    } else {
      DataType type = DataType.of(value);
      out.append(type == DataType.STRING ? ">" : " dt='" + type.attribute + "'>");
      escape(type.format(value), false);
    }
    out.append("</").append(element).append('>');
  }

  private void escape(String text, boolean inAttribute) {
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      at += Character.charCount(c);
      switch (c) {
        case '&' -> out.append("&amp;");
        case '<' -> out.append("&lt;");
        case '>' -> out.append("&gt;");
        case '"' -> out.append("&quot;");
        case '\'' -> out.append("&apos;");
        default -> {
          if (isPlain(c) || (!inAttribute && (c == '\n' || c == '\t'))) {
            out.appendCodePoint(c);
          } else {
            out.append("&#x").append(Integer.toHexString(c)).append(';');
          }
        }
      }
    }
  }

  private boolean isPlain(int c) {
    return !Character.isISOControl(c)
        && (c < Character.MIN_SURROGATE || c > Character.MAX_SURROGATE)
        && (encoder == null || encoder.canEncode(Character.toString(c)));
  }
}
