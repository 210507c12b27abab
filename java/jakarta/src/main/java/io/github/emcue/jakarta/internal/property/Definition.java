package io.github.emcue.jakarta.internal.property;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** One row of a table of properties. Its package-private methods build the row. */
public final class Definition {
  /** What emcue does with a property. */
  public enum Support {
    DONE,
    /** It tunes something that emcue's client does not have. */
    NO_EFFECT,
    /** Connecting fails if the value asks for a feature that emcue lacks. */
    REFUSED
  }

  private final String key;
  private final Class<?> type;
  private final Object initial;
  private final Map<String, Object> words = new LinkedHashMap<>();
  private List<String> adminNames = List.of();
  private Predicate<Object> rule;
  private String ruleText;
  private Support support = Support.DONE;
  private Predicate<Object> refused = value -> false;
  private String fix = "";
  private boolean secret;

  private Definition(String key, Class<?> type, Object initial) {
    this.key = key;
    this.type = type;
    this.initial = initial;
  }

  static Definition property(String key, Class<?> type) {
    return new Definition(key, type, null);
  }

  static Definition property(String key, Object initial) {
    return new Definition(key, initial.getClass(), initial);
  }

  static Definition text(String key) {
    return property(key, String.class);
  }

  /** Gives the names that JMSAdmin and JNDI references use. The first is the one to write. */
  Definition admin(String... names) {
    adminNames = List.of(names);
    return this;
  }

  /** Allows a value, and gives JMSAdmin's word for it. */
  Definition word(String word, Object value) {
    words.put(word, value);
    return this;
  }

  Definition range(long least, long most) {
    String text = most >= Integer.MAX_VALUE ? least + " or more" : least + " to " + most;
    return valid(
        text,
        value -> value instanceof Number n && n.longValue() >= least && n.longValue() <= most);
  }

  Definition atLeast(long least) {
    return range(least, Long.MAX_VALUE);
  }

  Definition maxLength(int most) {
    return valid(
        "text of up to " + most + " characters",
        value -> value.toString().strip().length() <= most);
  }

  Definition valid(String text, Predicate<Object> rule) {
    this.ruleText = text;
    this.rule = rule;
    return this;
  }

  Definition noEffect() {
    support = Support.NO_EFFECT;
    return this;
  }

  /** Refuses any value that is not empty. */
  Definition refused(String fix) {
    refused =
        value ->
            value instanceof Collection<?> items ? !items.isEmpty() : !value.toString().isBlank();
    support = Support.REFUSED;
    this.fix = fix;
    return this;
  }

  /** Refuses some values. The others are done, or have no effect. */
  Definition refusedIf(Predicate<Object> refused, String fix) {
    this.refused = refused;
    this.fix = fix;
    return this;
  }

  Definition secret() {
    secret = true;
    return this;
  }

  public String key() {
    return key;
  }

  /** Returns the default, which may be null. */
  public Object initial() {
    return initial;
  }

  public List<String> adminNames() {
    return adminNames;
  }

  public Support support() {
    return support;
  }

  /** Says what is refused and what to do instead. It is empty if nothing is. */
  public String fix() {
    return fix;
  }

  public boolean isSecret() {
    return secret;
  }

  /** Reports whether a valid value asks for a feature that emcue lacks. */
  public boolean refuses(Object value) {
    return value != null && !value.equals(initial) && refused.test(value);
  }

  /** Describes the valid values. */
  public String allowed() {
    List<String> parts = new ArrayList<>();
    words.forEach((word, value) -> parts.add(value + " (" + word + ")"));
    if (ruleText != null) {
      parts.add(ruleText);
    }
    if (!parts.isEmpty()) {
      return String.join(", ", parts);
    }
    return switch (type.getSimpleName()) {
      case "String" -> "text";
      case "Boolean" -> "true or false";
      case "Integer", "Long", "Byte" -> "a whole number";
      case "byte[]" -> "bytes";
      case "Object" -> "any object";
      default -> "of the class " + type.getSimpleName();
    };
  }

  /** Returns a value in this property's type. Null, and blank text for another type, mean unset. */
  Object check(Object value) throws JMSException {
    if (value == null || (type != String.class && value instanceof String text && text.isBlank())) {
      return null;
    }
    if (value instanceof String text && !words.isEmpty()) {
      Object named = words.get(text.strip().toUpperCase(Locale.ROOT));
      if (named != null) {
        return named;
      }
    }
    Object typed;
    try {
      typed = Conversions.to(type, value);
    } catch (IllegalArgumentException e) {
      throw notAllowed(value);
    }
    if (words.containsValue(typed) || (rule == null ? words.isEmpty() : rule.test(typed))) {
      return typed;
    }
    throw notAllowed(value);
  }

  private JMSException notAllowed(Object value) {
    return Problem.BAD_VALUE.notAllowed(key, value, (words.isEmpty() ? "" : "one of ") + allowed());
  }
}
