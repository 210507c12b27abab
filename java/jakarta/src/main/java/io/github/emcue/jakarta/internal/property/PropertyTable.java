package io.github.emcue.jakarta.internal.property;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The properties that one kind of object has. Any other key is kept as it is, and has no effect.
 */
public final class PropertyTable {
  /** For objects that only hold values. */
  public static final PropertyTable NONE = new PropertyTable(Map.of());

  private final List<Definition> definitions;
  private final Map<String, Definition> byKey = new HashMap<>();
  private final Map<String, Definition> byAdminName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Each alias is another key for the property that it maps to. */
  PropertyTable(Map<String, String> aliases, Definition... definitions) {
    this.definitions = List.of(definitions);
    for (Definition definition : definitions) {
      byKey.put(definition.key(), definition);
      definition.adminNames().forEach(name -> byAdminName.put(name, definition));
    }
    aliases.forEach((alias, key) -> byKey.put(alias, byKey.get(key)));
  }

  public List<Definition> definitions() {
    return definitions;
  }

  /** Returns the definition under a key, or null. */
  public Definition find(String key) {
    return byKey.get(key);
  }

  /** Returns the definition under one of JMSAdmin's names or under a key, or null. */
  public Definition findByAdminName(String name) {
    return byAdminName.getOrDefault(name, find(name));
  }

  /** Checks a value and stores it in values, or removes the key if the value is its default. */
  public void store(Map<String, Object> values, String key, Object value) throws JMSException {
    if (key == null || key.isEmpty()) {
      throw Problem.BAD_VALUE.exception("A property's name cannot be null or empty.");
    }
    Definition definition = find(key);
    Object checked = definition == null ? value : definition.check(value);
    String name = definition == null ? key : definition.key();
    if (checked == null || (definition != null && checked.equals(definition.initial()))) {
      values.remove(name);
    } else {
      values.put(name, checked instanceof byte[] bytes ? bytes.clone() : checked);
    }
  }
}
