package com.ibm.mq.headers.internal;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.MQHeader;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;

/** The base of every header and PCF structure. */
public abstract class Header implements MQHeader {
  private static final Set<String> SECRETS = Set.of("Password", "Authenticator");

  private Representation lastRead = Representation.DEFAULT;

  protected Header() {}

  protected abstract void decode(Input in) throws IOException;

  protected abstract void encode(Output out) throws IOException;

  /** Reads a structure that is a part of another. */
  public static void decodePart(Header part, Input in) throws IOException {
    part.lastRead = in.representation();
    part.decode(in);
  }

  /** Writes a structure that is a part of another. */
  public static void encodePart(Header part, Output out) throws IOException {
    part.encode(out);
  }

  /** Returns the encoding in which the structure itself was read. */
  public int encoding() {
    return lastRead.encoding();
  }

  /** Returns the CCSID in which the structure itself was read. */
  public int characterSet() {
    return lastRead.ccsid();
  }

  @Override
  public int read(DataInput message) throws MQDataException, IOException {
    Representation representation = Representation.of(message);
    return read(message, representation.encoding(), representation.ccsid());
  }

  @Override
  public int read(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    Input in = new Input(message, new Representation(encoding, characterSet));
    try {
      decodePart(this, in);
    } catch (DamagedException e) {
      var failure = new MQDataException(e.getMessage(), "MQJE001", e.reason(), CMQC.MQCC_FAILED);
      failure.exceptionSource = this;
      throw failure;
    }
    return in.count();
  }

  @Override
  public int write(DataOutput message) throws IOException {
    Representation representation = Representation.of(message);
    return write(message, representation.encoding(), representation.ccsid());
  }

  @Override
  public int write(DataOutput message, int encoding, int characterSet) throws IOException {
    byte[] bytes = toBytes(new Representation(encoding, characterSet));
    message.write(bytes);
    return bytes.length;
  }

  @Override
  public int size() {
    try {
      return toBytes(lastRead).length;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Object getValue(String name) {
    return field(name).getValue();
  }

  @Override
  public void setValue(String name, Object value) {
    field(name).setValue(value);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(type()).append(':');
    for (Field field : fields()) {
      String value = SECRETS.contains(field.getName()) ? "********" : show(field.getValue());
      text.append("\n\t").append(field.getName()).append(": ").append(value);
    }
    return text.toString();
  }

  /** Returns a value as people read it. */
  protected static String show(Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof int[] numbers) {
      return Arrays.toString(numbers);
    } else if (value instanceof long[] numbers) {
      return Arrays.toString(numbers);
    } else if (value instanceof Object[] items) {
      return Arrays.toString(items);
    }
    return String.valueOf(value);
  }

  private byte[] toBytes(Representation representation) throws IOException {
    Output out = new Output(representation);
    encode(out);
    return out.toByteArray();
  }

  private Field field(String name) {
    for (Field field : fields()) {
      if (field.getName().equalsIgnoreCase(name)) {
        return field;
      }
    }
    throw new IllegalArgumentException(type() + " has no field " + name);
  }
}
