package com.ibm.mq;

import static io.github.emcue.internal.mqi.PropertyNames.FULL_NAMES;
import static io.github.emcue.internal.mqi.PropertyNames.KEYWORDS;
import static io.github.emcue.internal.mqi.PropertyNames.SETTABLE_JMS;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.MQPropertyIdentifiers;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.Property;
import io.github.emcue.internal.protocol.Protocol;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A message's properties, under their full names. It knows the synonyms, and the names that stand
 * for fields of the descriptor.
 */
final class PropertyTable {
  private static final String USER = "usr.";
  private static final String DESCRIPTOR = MQPropertyIdentifiers.MSGPROPS_MQMD_SYNTAX;

  private final MQMD message;
  private final Map<String, Property> properties = new LinkedHashMap<>();

  PropertyTable(MQMD message) {
    this.message = message;
  }

  List<Property> toWire() {
    return List.copyOf(properties.values());
  }

  void replace(List<Property> received) {
    properties.clear();
    received.forEach(property -> properties.putIfAbsent(property.name, property));
  }

  /** Returns a property, or null if it is not set. */
  Property find(String name) throws MQException {
    for (String full : fullNames(name)) {
      if (full.startsWith(DESCRIPTOR)) {
        Property field = PropertyValues.encode(descriptor(full).getValue(field(full)), message);
        field.support = CMQC.MQPD_SUPPORT_REQUIRED;
        return field;
      }
      if (properties.containsKey(full)) {
        return properties.get(full);
      }
    }
    return null;
  }

  void set(String name, Property property) throws MQException {
    List<String> names = fullNames(name);
    // An id in bytes has no place in a JMS header, so it goes to the descriptor.
    property.name = names.get(property.type == CMQC.MQTYPE_BYTE_STRING ? names.size() - 1 : 0);
    if (property.name.startsWith(DESCRIPTOR)) {
      setField(property.name, PropertyValues.decode(property));
    } else if (properties.size() < Protocol.MAX_PROPERTIES
        || properties.containsKey(property.name)) {
      properties.put(property.name, property);
    } else {
      String why = "a message has at most " + Protocol.MAX_PROPERTIES + " properties";
      throw MQExceptions.failure(CMQC.MQRC_PROPERTIES_TOO_BIG, why, message);
    }
  }

  /** Reports whether the property was set. A field of the descriptor gets its default back. */
  boolean delete(String name) throws MQException {
    String full = fullNames(name).get(0);
    if (!full.startsWith(DESCRIPTOR)) {
      return properties.remove(full) != null;
    }
    descriptor(full);
    setField(full, new com.ibm.mq.headers.MQMD().getValue(field(full)));
    return true;
  }

  List<String> names(String pattern) throws MQException {
    List<String> exact = fullNames(pattern);
    String prefix = pattern.endsWith("%") ? pattern.substring(0, pattern.length() - 1) : null;
    return properties.keySet().stream()
        .filter(
            full ->
                prefix == null
                    ? exact.contains(full)
                    : full.startsWith(prefix) || shortName(full).startsWith(prefix))
        .map(PropertyTable::shortName)
        .toList();
  }

  void checkSettable(String name) throws MQException {
    fullNames(name);
    String bare = name.startsWith(USER) ? name.substring(USER.length()) : name;
    if (KEYWORDS.contains(bare.toUpperCase(Locale.ROOT))
        || (bare.startsWith("JMS") && !SETTABLE_JMS.contains(bare))
        || name.startsWith("Body.")
        || (name.startsWith("Root.") && !name.startsWith(DESCRIPTOR))) {
      throw badName(name, "it is reserved");
    }
    if (!Character.isJavaIdentifierStart(name.charAt(0))
        || !Arrays.stream(name.split("\\.", -1)).allMatch(PropertyTable::isNamePart)) {
      throw badName(name, "use a Java identifier, with dots between its parts");
    }
  }

  private static boolean isNamePart(String part) {
    return !part.isEmpty() && part.chars().allMatch(Character::isJavaIdentifierPart);
  }

  private List<String> fullNames(String name) throws MQException {
    if (name == null || name.isEmpty()) {
      String why = "a property's name must not be empty";
      throw MQExceptions.failure(CMQC.MQRC_PROPERTY_NAME_LENGTH_ERR, why, message);
    }
    return FULL_NAMES.getOrDefault(name, List.of(name.contains(".") ? name : USER + name));
  }

  private static String shortName(String full) {
    for (Map.Entry<String, List<String>> synonym : FULL_NAMES.entrySet()) {
      if (synonym.getValue().get(0).equals(full)) {
        return synonym.getKey();
      }
    }
    String bare = full.startsWith(USER) ? full.substring(USER.length()) : full;
    return bare.contains(".") || FULL_NAMES.containsKey(bare) ? full : bare;
  }

  private static String field(String full) {
    return full.substring(DESCRIPTOR.length());
  }

  /** Returns a copy of the descriptor, having checked that it has the field. */
  private com.ibm.mq.headers.MQMD descriptor(String full) throws MQException {
    com.ibm.mq.headers.MQMD copy = new com.ibm.mq.headers.MQMD();
    if (copy.fields().stream().noneMatch(known -> known.getName().equals(field(full)))) {
      throw badName(full, "the MQMD has no such field");
    }
    copy.copyFrom((MQMessage) message);
    return copy;
  }

  private void setField(String full, Object value) throws MQException {
    com.ibm.mq.headers.MQMD copy = descriptor(full);
    try {
      copy.setValue(field(full), value);
    } catch (IllegalArgumentException e) {
      throw MQExceptions.failure(CMQC.MQRC_PROPERTY_TYPE_ERROR, e.getMessage(), message);
    }
    copy.copyTo((MQMessage) message);
  }

  private MQException badName(String name, String why) {
    String text = "'" + name + "' cannot name a property: " + why;
    return MQExceptions.failure(CMQC.MQRC_PROPERTY_NAME_ERROR, text, message);
  }
}
