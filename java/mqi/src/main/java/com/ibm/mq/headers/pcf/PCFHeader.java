package com.ibm.mq.headers.pcf;

import com.ibm.mq.MQMessage;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.DamagedException;
import com.ibm.mq.headers.internal.Header;
import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The base of the PCF structures, whose fields are their public ones. */
public abstract class PCFHeader extends Header {
  PCFHeader() {}

  /** Reads the structure at a message's cursor. */
  public void initialize(MQMessage message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  @Override
  public String type() {
    return getClass().getSimpleName();
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    for (java.lang.reflect.Field field : getClass().getFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        fields.add(new View(this, field));
      }
    }
    return fields;
  }

  final void load(DataInput source, Representation representation)
      throws MQDataException, IOException {
    try {
      decodePart(this, new Input(source, representation));
    } catch (DamagedException e) {
      throw Failures.of(e, this);
    }
  }

  /** Serves the static write methods, which take any object. */
  final int writeTo(Object stream) throws IOException {
    return write((DataOutput) stream);
  }

  private record View(PCFHeader owner, java.lang.reflect.Field field) implements Field {
    @Override
    public String getName() {
      return Character.toUpperCase(field.getName().charAt(0)) + field.getName().substring(1);
    }

    @Override
    public String getType() {
      Class<?> type =
          field.getType().isArray() ? field.getType().getComponentType() : field.getType();
      return Map.<Class<?>, String>of(
              int.class, "MQLONG", long.class, "MQINT64", byte.class, "MQBYTE")
          .getOrDefault(type, "MQCHAR");
    }

    @Override
    public Object getValue() {
      try {
        return field.get(owner);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void setValue(Object value) {
      try {
        field.set(owner, value);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
