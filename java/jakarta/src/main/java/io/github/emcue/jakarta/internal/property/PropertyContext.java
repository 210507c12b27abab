package io.github.emcue.jakarta.internal.property;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.CAPABILITY_USERNAME_PASSWORD;

import com.google.gson.JsonObject;
import com.ibm.msg.client.jakarta.jms.JmsPropertyContext;
import io.github.emcue.internal.connect.Download;
import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.net.URL;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Implements the property interfaces over a table. It is safe for several threads. As a map it has
 * every property that has a value or a default, and setting one to null restores its default.
 */
public abstract class PropertyContext extends AbstractMap<String, Object>
    implements JmsPropertyContext {
  private static final long serialVersionUID = 1L;
  private static final Pattern SECRET_KEY = Pattern.compile("(?i)password$|secret$");

  private final ConcurrentHashMap<String, Object> values;

  /** The values must already be as {@link PropertyTable#store} leaves them. */
  protected PropertyContext(Map<String, Object> values) {
    this.values = new ConcurrentHashMap<>(values);
  }

  protected abstract PropertyTable table();

  /** Returns a view of the values that are not defaults. */
  protected final Map<String, Object> changed() {
    return Collections.unmodifiableMap(values);
  }

  /** Compares bytes by content, and URLs as text, since URL's equals looks hosts up. */
  protected final boolean sameProperties(PropertyContext other) {
    return values.keySet().equals(other.values.keySet())
        && values.entrySet().stream()
            .allMatch(entry -> same(entry.getValue(), other.values.get(entry.getKey())));
  }

  private static boolean same(Object one, Object other) {
    return one instanceof URL
        ? one.toString().equals(String.valueOf(other))
        : Objects.deepEquals(one, other);
  }

  /** Returns a copy of the properties without passwords and the like. */
  public static Map<String, Object> withoutSecrets(Map<String, Object> properties) {
    Map<String, Object> copy = new HashMap<>(properties);
    copy.entrySet().removeIf(entry -> entry.getValue() == null || isSecret(entry.getKey()));
    return copy;
  }

  private static boolean isSecret(String key) {
    Definition definition = FactoryProperties.TABLE.find(key);
    if (definition != null) {
      return definition.isSecret();
    }
    return SECRET_KEY.matcher(key).find() && !key.equals(CAPABILITY_USERNAME_PASSWORD);
  }

  @Override
  public Object get(Object key) {
    if (!(key instanceof String name)) {
      return null;
    }
    Definition definition = table().find(name);
    Object value =
        definition == null
            ? values.get(name)
            : values.getOrDefault(definition.key(), definition.initial());
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  /** Throws IllegalArgumentException, caused by a JMSException, if the value is not valid. */
  @Override
  public Object put(String key, Object value) {
    Object old = get(key);
    try {
      setObjectProperty(key, value);
    } catch (JMSException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    return old;
  }

  @Override
  public Object remove(Object key) {
    return containsKey(key) ? put((String) key, null) : null;
  }

  @Override
  public void clear() {
    values.clear();
  }

  /** Returns a sorted copy, which cannot be changed. */
  @Override
  public Set<Entry<String, Object>> entrySet() {
    Map<String, Object> all = new TreeMap<>(values);
    for (Definition definition : table().definitions()) {
      all.computeIfAbsent(definition.key(), key -> definition.initial());
    }
    return Collections.unmodifiableMap(all).entrySet();
  }

  @Override
  public Set<String> keySet() {
    Set<String> keys = new TreeSet<>();
    entrySet().forEach(entry -> keys.add(entry.getKey()));
    return Collections.unmodifiableSet(keys);
  }

  @Override
  public Enumeration<String> getPropertyNames() throws JMSException {
    return Collections.enumeration(keySet());
  }

  @Override
  public boolean propertyExists(String name) throws JMSException {
    return containsKey(name);
  }

  @Override
  public Object getObjectProperty(String name) throws JMSException {
    return get(name);
  }

  @Override
  public String getStringProperty(String name) throws JMSException {
    return containsKey(name) ? getAs(String.class, name) : null;
  }

  @Override
  public byte[] getBytesProperty(String name) throws JMSException {
    return containsKey(name) ? getAs(byte[].class, name) : null;
  }

  @Override
  public boolean getBooleanProperty(String name) throws JMSException {
    return containsKey(name) && getAs(Boolean.class, name);
  }

  @Override
  public byte getByteProperty(String name) throws JMSException {
    return getAs(Byte.class, name);
  }

  @Override
  public char getCharProperty(String name) throws JMSException {
    return getAs(Character.class, name);
  }

  @Override
  public short getShortProperty(String name) throws JMSException {
    return getAs(Short.class, name);
  }

  @Override
  public int getIntProperty(String name) throws JMSException {
    return getAs(Integer.class, name);
  }

  @Override
  public long getLongProperty(String name) throws JMSException {
    return getAs(Long.class, name);
  }

  @Override
  public float getFloatProperty(String name) throws JMSException {
    return getAs(Float.class, name);
  }

  @Override
  public double getDoubleProperty(String name) throws JMSException {
    return getAs(Double.class, name);
  }

  private <T> T getAs(Class<T> type, String name) throws JMSException {
    Object value = get(name);
    if (value == null) {
      throw Problem.BAD_CONVERSION.exception("The property '" + name + "' is not set.");
    }
    try {
      return Conversions.to(type, value);
    } catch (IllegalArgumentException e) {
      // The cause is left out, since it quotes the value, which may be a password.
      throw Problem.BAD_CONVERSION.exception(
          "The property '" + name + "' cannot be read as " + type.getSimpleName() + ".");
    }
  }

  @Override
  public void setObjectProperty(String name, Object value) throws JMSException {
    table().store(values, name, value);
  }

  @Override
  public void setBatchProperties(Map<String, Object> properties) throws JMSException {
    Map<String, Object> trial = new HashMap<>();
    for (Entry<String, Object> entry : properties.entrySet()) {
      table().store(trial, entry.getKey(), entry.getValue());
    }
    for (Entry<String, Object> entry : properties.entrySet()) {
      setObjectProperty(entry.getKey(), entry.getValue());
    }
  }

  @Override
  public void setStringProperty(String name, String value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setBytesProperty(String name, byte[] value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setBooleanProperty(String name, boolean value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setByteProperty(String name, byte value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setCharProperty(String name, char value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setShortProperty(String name, short value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setIntProperty(String name, int value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setLongProperty(String name, long value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setFloatProperty(String name, float value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public void setDoubleProperty(String name, double value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public String stringifyMe() {
    StringJoiner lines = new StringJoiner(System.lineSeparator());
    forEach((key, value) -> lines.add("| " + key + " :- " + shown(key, value)));
    return lines.toString();
  }

  @Override
  public String toJson() {
    JsonObject json = new JsonObject();
    forEach((key, value) -> json.addProperty(key, shown(key, value)));
    return json.toString();
  }

  @Override
  public String toString() {
    return stringifyMe();
  }

  private static String shown(String key, Object value) {
    if (isSecret(key)) {
      return "********";
    } else if (value instanceof URL url) {
      return Download.show(url);
    }
    return Conversions.to(String.class, value);
  }
}
