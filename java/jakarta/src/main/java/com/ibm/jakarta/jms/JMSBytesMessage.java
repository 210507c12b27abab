package com.ibm.jakarta.jms;

import io.github.emcue.internal.format.NumericEncoding;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Body;
import io.github.emcue.jakarta.internal.message.BytesWriter;
import io.github.emcue.jakarta.internal.message.BytesWriter.Kind;
import io.github.emcue.jakarta.internal.message.Conversions;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A message whose body is bytes. Its numbers take the encoding of the destination that it is sent
 * to.
 */
public class JMSBytesMessage extends JMSMessage implements BytesMessage {
  private static final long serialVersionUID = 1L;

  /** What the program has written, or null if the body was received. */
  private BytesWriter writer = new BytesWriter();

  /** What is read, or null while the body is write-only. */
  private Body.Bytes read;

  private int position;

  /** Makes an empty message, as a session does. */
  public JMSBytesMessage() {}

  @Override
  public long getBodyLength() throws JMSException {
    checkReadable();
    return read.data().length;
  }

  @Override
  public boolean readBoolean() throws JMSException {
    return readByte() != 0;
  }

  @Override
  public byte readByte() throws JMSException {
    return integer(Byte.BYTES).get();
  }

  @Override
  public int readUnsignedByte() throws JMSException {
    return Byte.toUnsignedInt(readByte());
  }

  @Override
  public short readShort() throws JMSException {
    return integer(Short.BYTES).getShort();
  }

  @Override
  public int readUnsignedShort() throws JMSException {
    return Short.toUnsignedInt(readShort());
  }

  @Override
  public char readChar() throws JMSException {
    return (char) readShort();
  }

  @Override
  public int readInt() throws JMSException {
    return integer(Integer.BYTES).getInt();
  }

  @Override
  public long readLong() throws JMSException {
    return integer(Long.BYTES).getLong();
  }

  @Override
  public float readFloat() throws JMSException {
    return NumericEncoding.toFloat(floating(Float.BYTES).getInt(), read.encoding());
  }

  @Override
  public double readDouble() throws JMSException {
    return NumericEncoding.toDouble(floating(Double.BYTES).getLong(), read.encoding());
  }

  @Override
  public String readUTF() throws JMSException {
    checkReadable();
    var rest = new ByteArrayInputStream(read.data(), position, remaining());
    try {
      String text = new DataInputStream(rest).readUTF();
      position = read.data().length - rest.available();
      return text;
    } catch (EOFException e) {
      throw Problem.END_OF_MESSAGE.exception("The body ends before the string does.", e);
    } catch (IOException e) {
      throw Problem.BAD_CONVERSION.exception("The next bytes are not a string from writeUTF.", e);
    }
  }

  @Override
  public int readBytes(byte[] buffer) throws JMSException {
    checkReadable();
    return readBytes(buffer, buffer.length);
  }

  @Override
  public int readBytes(byte[] buffer, int length) throws JMSException {
    checkReadable();
    Objects.checkFromIndexSize(0, length, buffer.length);
    if (remaining() == 0) {
      return -1;
    }
    int size = Math.min(length, remaining());
    take(size).get(buffer, 0, size);
    return size;
  }

  private int remaining() {
    return read.data().length - position;
  }

  private ByteBuffer take(int size) throws JMSException {
    checkReadable();
    if (size > remaining()) {
      throw Problem.END_OF_MESSAGE.exception(
          "The value needs " + size + " bytes, and the body has " + remaining() + " left.");
    }
    position += size;
    return ByteBuffer.wrap(read.data(), position - size, size);
  }

  private ByteBuffer integer(int size) throws JMSException {
    return take(size).order(NumericEncoding.integerOrder(read.encoding()));
  }

  private ByteBuffer floating(int size) throws JMSException {
    return take(size).order(NumericEncoding.floatOrder(read.encoding()));
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    writeByte((byte) (value ? 1 : 0));
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    writeBytes(new byte[] {value});
  }

  @Override
  public void writeShort(short value) throws JMSException {
    writer().write(Kind.SHORT, value);
  }

  @Override
  public void writeChar(char value) throws JMSException {
    writer().write(Kind.SHORT, value);
  }

  @Override
  public void writeInt(int value) throws JMSException {
    writer().write(Kind.INT, value);
  }

  @Override
  public void writeLong(long value) throws JMSException {
    writer().write(Kind.LONG, value);
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    writer().write(Kind.FLOAT, Float.floatToIntBits(value));
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    writer().write(Kind.DOUBLE, Double.doubleToLongBits(value));
  }

  @Override
  public void writeBytes(byte[] value) throws JMSException {
    writer().write(value, 0, value.length);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    writer().write(value, offset, length);
  }

  @Override
  public void writeUTF(String value) throws JMSException {
    checkWritable();
    var bytes = new ByteArrayOutputStream();
    try {
      new DataOutputStream(bytes).writeUTF(value);
    } catch (IOException e) {
      throw Problem.BAD_CONVERSION.exception("writeUTF takes at most 65,535 bytes of UTF-8.", e);
    }
    writeBytes(bytes.toByteArray());
  }

  @Override
  public void writeObject(Object value) throws JMSException {
    checkWritable();
    Objects.requireNonNull(value, "a BytesMessage cannot hold a null");
    if (value instanceof Boolean v) {
      writeBoolean(v);
    } else if (value instanceof Byte v) {
      writeByte(v);
    } else if (value instanceof Short v) {
      writeShort(v);
    } else if (value instanceof Character v) {
      writeChar(v);
    } else if (value instanceof Integer v) {
      writeInt(v);
    } else if (value instanceof Long v) {
      writeLong(v);
    } else if (value instanceof Float v) {
      writeFloat(v);
    } else if (value instanceof Double v) {
      writeDouble(v);
    } else if (value instanceof String v) {
      writeUTF(v);
    } else {
      writeBytes((byte[]) Conversions.item(value));
    }
  }

  private BytesWriter writer() throws JMSException {
    checkWritable();
    return writer;
  }

  @Override
  public void reset() throws JMSException {
    if (read == null) {
      read = new Body.Bytes(writer.encoded(NumericEncoding.NORMAL), NumericEncoding.NORMAL);
    }
    position = 0;
    makeBodyReadOnly();
  }

  @Override
  protected Body body() {
    return writer == null ? read : new Body.WrittenBytes(writer);
  }

  @Override
  protected void load(Body body) {
    writer = null;
    read = (Body.Bytes) body;
  }

  @Override
  protected void empty() {
    writer = new BytesWriter();
    read = null;
    position = 0;
  }

  @Override
  protected Object wholeBody() {
    byte[] data = read == null ? writer.encoded(NumericEncoding.NORMAL) : read.data().clone();
    return data.length == 0 ? null : data;
  }

  @Override
  public <T> T getBody(Class<T> wanted) throws JMSException {
    reset();
    return super.getBody(wanted);
  }
}
