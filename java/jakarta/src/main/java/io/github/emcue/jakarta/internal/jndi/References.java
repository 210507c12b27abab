package io.github.emcue.jakarta.internal.jndi;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.DESTINATION_NAME;

import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.mq.jakarta.jms.MQTopic;
import io.github.emcue.jakarta.internal.property.Definition;
import io.github.emcue.jakarta.internal.property.PropertyContext;
import io.github.emcue.jakarta.internal.property.PropertyTable;
import jakarta.jms.JMSException;
import java.net.URL;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import javax.naming.NamingException;
import javax.naming.RefAddr;
import javax.naming.Reference;
import javax.naming.StringRefAddr;
import javax.naming.spi.ObjectFactory;

/** Converts between properties and references, whose addresses have JMSAdmin's names. */
public final class References {
  private static final System.Logger LOG = System.getLogger(References.class.getName());

  /** What containers and JMSAdmin add for themselves. */
  private static final Set<String> BOOKKEEPING =
      Set.of(
          "auth",
          "scope",
          "singleton",
          "factory",
          "type",
          "name",
          "closemethod",
          "forcestring",
          "ver",
          "version",
          "xmsc_admin_object_type",
          "xmsc_connection_type",
          "xmsc_connection_type_name");

  private References() {}

  /** Returns a reference with the properties that are neither defaults nor secrets. */
  public static Reference write(
      PropertyContext object, PropertyTable table, Class<? extends ObjectFactory> factory)
      throws NamingException {
    Reference reference = new Reference(object.getClass().getName(), factory.getName(), null);
    for (Map.Entry<String, Object> entry :
        new TreeMap<>(PropertyContext.withoutSecrets(object)).entrySet()) {
      Definition definition = table.find(entry.getKey());
      Object value = entry.getValue();
      if (definition == null) {
        reference.add(new StringRefAddr(entry.getKey(), value.toString()));
      } else if (value instanceof URL url && url.getUserInfo() != null) {
        throw new NamingException(
            "A reference holds no password, and the URL in "
                + entry.getKey()
                + " has one. Set that after the look-up.");
      } else if (isText(value)) {
        if (!value.equals(definition.initial())) {
          reference.add(
              new StringRefAddr(
                  definition.adminNames().stream().findFirst().orElse(definition.key()),
                  value.toString()));
        }
      } else if (definition.support() != Definition.Support.NO_EFFECT) {
        throw new NamingException(
            "A reference holds only text, so it cannot hold "
                + entry.getKey()
                + ". Set that after the look-up.");
      }
    }
    return reference;
  }

  private static boolean isText(Object value) {
    return value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof URL;
  }

  /**
   * Sets an object's properties from a reference, and returns it. For anything but a reference it
   * returns null, which tells JNDI to try another factory.
   */
  public static <T extends PropertyContext> T read(Object source, T object, PropertyTable table)
      throws JMSException {
    if (!(source instanceof Reference reference)) {
      return null;
    }
    for (RefAddr address : Collections.list(reference.getAll())) {
      String name = address.getType();
      Definition definition = table.findByAdminName(name);
      if (definition != null) {
        set(object, definition.key(), address.getContent());
      } else if (!BOOKKEEPING.contains(name.toLowerCase(Locale.ROOT))) {
        LOG.log(
            System.Logger.Level.WARNING,
            "The attribute {0} of a {1} is not known, so it has no effect.",
            name,
            reference.getClassName());
        object.setObjectProperty(name, address.getContent());
      }
    }
    return object;
  }

  /** Lets a destination's name be a URI. */
  private static void set(PropertyContext object, String key, Object value) throws JMSException {
    if (object instanceof MQQueue queue && key.equals(DESTINATION_NAME)) {
      queue.setBaseQueueName(Objects.toString(value, null));
    } else if (object instanceof MQTopic topic && key.equals(DESTINATION_NAME)) {
      topic.setBaseTopicName(Objects.toString(value, null));
    } else {
      object.setObjectProperty(key, value);
    }
  }
}
