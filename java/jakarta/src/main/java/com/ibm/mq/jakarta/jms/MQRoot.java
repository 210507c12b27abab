package com.ibm.mq.jakarta.jms;

import io.github.emcue.jakarta.internal.property.PropertyContext;
import io.github.emcue.jakarta.internal.property.PropertyTable;
import java.util.Map;

/** The properties of a connection, a session, or something that a session made. */
public abstract class MQRoot extends PropertyContext {
  private static final long serialVersionUID = 1L;

  protected MQRoot() {
    super(Map.of());
  }

  /** Starts with a copy of its parent's properties, less the secrets. */
  protected MQRoot(Map<String, Object> inherited) {
    super(withoutSecrets(inherited));
  }

  @Override
  protected final PropertyTable table() {
    return PropertyTable.NONE;
  }

  /** Two live objects differ even if their properties are the same. */
  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return getClass().getName() + "@" + Integer.toHexString(hashCode());
  }
}
