package io.github.emcue.jakarta.internal.message;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.util.Set;
import java.util.TreeSet;

/** The rules for the names and values of the properties that a program sets. */
public final class MessageProperties {
  /** What starts the name of each property that stands for an MQMD field. */
  public static final String DESCRIPTOR_PREFIX = "JMS_IBM_MQMD_";

  private static final Set<String> KEYWORDS = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  static {
    KEYWORDS.addAll(
        Set.of(
            "NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE"));
  }

  private MessageProperties() {}

  /** Refuses a property that no message can have. */
  public static void check(String name, Object value) throws JMSException {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("a property's name cannot be null or empty");
    }
    if (!isIdentifier(name)) {
      throw Problem.BAD_PROPERTY_NAME.exception(
          "The name '" + name + "' is not a Java identifier.");
    }
    if (KEYWORDS.contains(name)) {
      throw Problem.RESERVED_PROPERTY_NAME.exception(
          "The name '" + name + "' is a keyword of selectors.");
    }
    boolean descriptorBytes = value instanceof byte[] && name.startsWith(DESCRIPTOR_PREFIX);
    if (!descriptorBytes && !Conversions.isPropertyValue(value)) {
      throw Problem.BAD_VALUE_TYPE.exception(
          "Property '" + name + "' cannot hold a " + value.getClass().getTypeName() + ".");
    }
  }

  /** Reports whether a name is a Java identifier, or several with dots between them. */
  public static boolean isIdentifier(String name) {
    int previous = '.';
    for (int at = 0; at < name.length(); at += Character.charCount(previous)) {
      int c = name.codePointAt(at);
      boolean allowed =
          at == 0
              ? Character.isJavaIdentifierStart(c)
              : Character.isJavaIdentifierPart(c) || (c == '.' && previous != '.');
      if (!allowed || Character.isIdentifierIgnorable(c)) {
        return false;
      }
      previous = c;
    }
    return previous != '.';
  }
}
