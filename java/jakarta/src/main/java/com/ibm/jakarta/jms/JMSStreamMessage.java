package com.ibm.jakarta.jms;

import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Body;
import io.github.emcue.jakarta.internal.message.Conversions;
import jakarta.jms.JMSException;
import jakarta.jms.StreamMessage;
import java.util.ArrayList;
import java.util.List;

/** A message whose body is a sequence of typed values. */
public class JMSStreamMessage extends JMSMessage implements StreamMessage {
  private static final long serialVersionUID = 1L;

  private List<Object> items = new ArrayList<>();
  private int position;

  /** How much of the item at the position readBytes has returned. */
  private int bytesRead;

  /** Makes an empty message, as a session does. */
  public JMSStreamMessage() {}

  @Override
  public boolean readBoolean() throws JMSException {
    return advance(Conversions.toBoolean(next()));
  }

  @Override
  public byte readByte() throws JMSException {
    return advance(Conversions.toByte(next()));
  }

  @Override
  public short readShort() throws JMSException {
    return advance(Conversions.toShort(next()));
  }

  @Override
  public int readInt() throws JMSException {
    return advance(Conversions.toInt(next()));
  }

  @Override
  public long readLong() throws JMSException {
    return advance(Conversions.toLong(next()));
  }

  @Override
  public float readFloat() throws JMSException {
    return advance(Conversions.toFloat(next()));
  }

  @Override
  public double readDouble() throws JMSException {
    return advance(Conversions.toDouble(next()));
  }

  @Override
  public char readChar() throws JMSException {
    return advance(Conversions.toChar(next()));
  }

  @Override
  public String readString() throws JMSException {
    return advance(Conversions.toText(next()));
  }

  @Override
  public Object readObject() throws JMSException {
    return advance(Conversions.copy(next()));
  }

  @Override
  public int readBytes(byte[] buffer) throws JMSException {
    byte[] item = Conversions.toBytes(bytesRead == 0 ? next() : items.get(position));
    if (item == null || (bytesRead > 0 && bytesRead == item.length)) {
      return advance(-1);
    }
    int length = Math.min(buffer.length, item.length - bytesRead);
    System.arraycopy(item, bytesRead, buffer, 0, length);
    bytesRead += length;
    // A full buffer calls for another read, even if nothing is left.
    return length < buffer.length || item.length == 0 ? advance(length) : length;
  }

  /** Returns the next item and stays at it, so that a read that fails can be tried again. */
  private Object next() throws JMSException {
    checkReadable();
    if (bytesRead > 0) {
      if (bytesRead < ((byte[]) items.get(position)).length) {
        throw Problem.BAD_CONVERSION.exception(
            "readBytes has not finished the stream's current item.");
      }
      // The program knew the length, and has left out the read that gives -1.
      position++;
      bytesRead = 0;
    }
    if (position == items.size()) {
      throw Problem.END_OF_MESSAGE.exception(
          "All " + position + " items of the stream have been read.");
    }
    return items.get(position);
  }

  private <T> T advance(T result) {
    position++;
    bytesRead = 0;
    return result;
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeShort(short value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeInt(int value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeLong(long value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeChar(char value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeString(String value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeBytes(byte[] value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    writeObject(Conversions.part(value, offset, length));
  }

  @Override
  public void writeObject(Object value) throws JMSException {
    checkWritable();
    items.add(Conversions.item(value));
  }

  @Override
  public void reset() throws JMSException {
    makeBodyReadOnly();
    position = 0;
    bytesRead = 0;
  }

  @Override
  protected Body body() {
    return new Body.Items(items);
  }

  @Override
  protected void load(Body body) {
    items = ((Body.Items) body).items();
  }

  @Override
  protected void empty() {
    items = new ArrayList<>();
    position = 0;
    bytesRead = 0;
  }

  @Override
  protected Object wholeBody() throws JMSException {
    throw Problem.WRONG_BODY_CLASS.exception(
        "A StreamMessage's body can only be read item by item.");
  }
}
