package io.github.emcue.jakarta.internal.destination;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.DESTINATION_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.QUEUE_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.TOPIC_PREFIX;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_DEST_DESCRIPTION;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PRIORITY;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_PRI_APP;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_QUEUE_MANAGER;

import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.property.DestinationProperties;
import io.github.emcue.jakarta.internal.property.PropertyTable;
import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The forms {@code queue://QMGR/NAME?key=value&key=value} and {@code topic://STRING?key=value}.
 *
 * <p>These are not the URIs of RFC 3986. A name is taken as it stands, since it may hold a percent
 * sign, a slash or, in a topic, a question mark. Only keys and values have escapes.
 */
public final class DestinationUri {
  /** The last question mark starts the properties only if a key and an equals sign follow it. */
  private static final Pattern PROPERTIES = Pattern.compile("\\?([^?=]++=[^?]*+)\\z");

  private static final Pattern ESCAPE = Pattern.compile("(?i)%(25|26|3D|3F)");
  private static final Pattern SPECIAL = Pattern.compile("[%&=?]");
  private static final Set<String> NOT_IN_QUERY =
      Set.of(DESTINATION_NAME, WMQ_QUEUE_MANAGER, WMQ_DEST_DESCRIPTION);

  private DestinationUri() {}

  /** Returns the checked properties that a queue's name or URI gives. */
  public static Map<String, Object> parseQueue(String text) throws JMSException {
    PropertyTable table = DestinationProperties.QUEUE;
    Map<String, Object> values = new HashMap<>();
    String name = required(text, TOPIC_PREFIX, "a queue's name or URI").strip();
    if (name.startsWith(QUEUE_PREFIX)) {
      name = takeProperties(name.substring(QUEUE_PREFIX.length()), table, values);
      int slash = name.indexOf('/');
      table.store(values, WMQ_QUEUE_MANAGER, name.substring(0, Math.max(slash, 0)).strip());
      name = name.substring(slash + 1).strip();
    }
    storeName(table, values, name, text);
    return values;
  }

  /** Returns the checked properties that a topic's string or URI gives. */
  public static Map<String, Object> parseTopic(String text) throws JMSException {
    PropertyTable table = DestinationProperties.TOPIC;
    Map<String, Object> values = new HashMap<>();
    String name = required(text, QUEUE_PREFIX, "a topic's string or URI");
    if (name.startsWith(TOPIC_PREFIX)) {
      name = takeProperties(name.substring(TOPIC_PREFIX.length()), table, values);
    }
    storeName(table, values, name, text);
    return values;
  }

  /** Returns the URI that starts with the address and has the given properties, sorted by key. */
  public static String format(String address, Map<String, Object> values) {
    List<String> keys =
        values.keySet().stream().filter(key -> !NOT_IN_QUERY.contains(key)).sorted().toList();
    if (keys.isEmpty()) {
      // Without a property after it, the end of such a topic string would be read as one.
      return PROPERTIES.matcher(address).find()
          ? address + "?" + WMQ_PRIORITY + "=" + WMQ_PRI_APP
          : address;
    }
    return keys.stream()
        .map(key -> escape(key) + "=" + escape(values.get(key)))
        .collect(Collectors.joining("&", address + "?", ""));
  }

  private static String required(String text, String otherPrefix, String allowed)
      throws JMSException {
    if (text == null || text.startsWith(otherPrefix)) {
      throw Problem.BAD_DESTINATION_NAME.notAllowed(DESTINATION_NAME, text, allowed);
    }
    return text;
  }

  private static void storeName(
      PropertyTable table, Map<String, Object> values, String name, String text)
      throws JMSException {
    try {
      table.store(values, DESTINATION_NAME, name);
    } catch (JMSException e) {
      throw Problem.BAD_DESTINATION_NAME.notAllowed(
          DESTINATION_NAME, text, table.find(DESTINATION_NAME).allowed());
    }
  }

  /** Stores the properties at the end of text, and returns what stands before them. */
  private static String takeProperties(String text, PropertyTable table, Map<String, Object> values)
      throws JMSException {
    Matcher properties = PROPERTIES.matcher(text);
    if (!properties.find()) {
      return text;
    }
    for (String pair : properties.group(1).split("&", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        table.store(
            values, unescape(pair.substring(0, equals)), unescape(pair.substring(equals + 1)));
      } else if (!pair.isBlank()) {
        throw Problem.BAD_DESTINATION_NAME.exception(
            "In the URI of '" + text + "', '" + pair + "' is not of the form key=value.");
      }
    }
    return text.substring(0, properties.start());
  }

  private static String escape(Object value) {
    return SPECIAL
        .matcher(String.valueOf(value))
        .replaceAll(found -> String.format("%%%02X", (int) found.group().charAt(0)));
  }

  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(found -> Character.toString(Integer.parseInt(found.group(1), 16)));
  }
}
