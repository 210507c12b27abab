package com.ibm.mq;

import static io.github.emcue.internal.format.NumericEncoding.floatOrder;
import static io.github.emcue.internal.format.NumericEncoding.integerOrder;

import io.github.emcue.internal.format.Ccsid;
import io.github.emcue.internal.format.NumericEncoding;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.PutCall;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;

/**
 * A message: its descriptor, its properties and its data. Numbers are read and written as {@link
 * #encoding} says, and strings as {@link #characterSet} says.
 */
public class MQMessage extends MessageProperties implements DataInput, DataOutput {
  private final MessageBuffer data = new MessageBuffer();
  private int totalLength;

  public MQMessage() {}

  /** Returns the length that the message had on its queue, even if the get cut it. */
  public int getTotalMessageLength() {
    return totalLength;
  }

  public int getMessageLength() throws IOException {
    return data.length();
  }

  /** Returns the number of bytes after the cursor. */
  public int getDataLength() throws IOException {
    return data.available();
  }

  public int getDataOffset() throws IOException {
    return data.cursor();
  }

  public void setDataOffset(int offset) throws EOFException {
    data.seek(offset);
  }

  public void seek(int offset) throws EOFException {
    data.seek(offset);
  }

  /** Discards the data, and keeps the descriptor and the properties. */
  public void clearMessage() throws IOException {
    data.replace(new byte[0]);
    totalLength = 0;
  }

  public void resizeBuffer(int size) throws IOException {
    data.resize(size);
  }

  @Override
  public int skipBytes(int count) throws IOException {
    return data.take(count).remaining();
  }

  @Override
  public void readFully(byte[] target) throws IOException {
    readFully(target, 0, target.length);
  }

  @Override
  public void readFully(byte[] target, int offset, int length) throws IOException {
    data.take(length).get(target, offset, length);
  }

  @Override
  public boolean readBoolean() throws IOException {
    return readByte() != 0;
  }

  @Override
  public byte readByte() throws IOException {
    return data.take(1).get();
  }

  @Override
  public int readUnsignedByte() throws IOException {
    return Byte.toUnsignedInt(readByte());
  }

  @Override
  public char readChar() throws IOException {
    return data.take(2).getChar();
  }

  @Override
  public short readShort() throws IOException {
    return data.take(2).order(integerOrder(encoding)).getShort();
  }

  public short readInt2() throws IOException {
    return readShort();
  }

  @Override
  public int readUnsignedShort() throws IOException {
    return Short.toUnsignedInt(readShort());
  }

  public int readUInt2() throws IOException {
    return readUnsignedShort();
  }

  @Override
  public int readInt() throws IOException {
    return data.take(4).order(integerOrder(encoding)).getInt();
  }

  public int readInt4() throws IOException {
    return readInt();
  }

  @Override
  public long readLong() throws IOException {
    return data.take(8).order(integerOrder(encoding)).getLong();
  }

  public long readInt8() throws IOException {
    return readLong();
  }

  @Override
  public float readFloat() throws IOException {
    return NumericEncoding.toFloat(data.take(4).order(floatOrder(encoding)).getInt(), encoding);
  }

  @Override
  public double readDouble() throws IOException {
    return NumericEncoding.toDouble(data.take(8).order(floatOrder(encoding)).getLong(), encoding);
  }

  public short readDecimal2() throws IOException {
    return (short) PackedDecimal.decode(data.take(2), encoding);
  }

  public int readDecimal4() throws IOException {
    return (int) PackedDecimal.decode(data.take(4), encoding);
  }

  public long readDecimal8() throws IOException {
    return PackedDecimal.decode(data.take(8), encoding);
  }

  @Override
  public String readUTF() throws IOException {
    return DataInputStream.readUTF(new DataInputStream(data));
  }

  public String readStringOfByteLength(int length) throws IOException {
    String text = decoder().decode(data.peek(length)).toString();
    data.take(length);
    return text;
  }

  public String readStringOfCharLength(int length) throws IOException {
    data.peek(length); // a character takes a byte at least, which bounds the memory
    CharBuffer text = CharBuffer.allocate(length);
    ByteBuffer rest = data.peek(data.available());
    decode(decoder(), rest, text);
    if (text.hasRemaining()) {
      throw new EOFException(
          "MQJE086: cannot read "
              + length
              + " characters, since only "
              + text.position()
              + " are whole; for a count of bytes, use readStringOfByteLength");
    }
    data.take(rest.position());
    return text.flip().toString();
  }

  /** Is the older name of {@link #readStringOfCharLength}. */
  public String readString(int length) throws IOException {
    return readStringOfCharLength(length);
  }

  /** Reads to a line feed, a carriage return, both or the end. At the end it returns null. */
  @Override
  public String readLine() throws IOException {
    if (data.available() == 0) {
      return null;
    }
    CharsetDecoder decoder = decoder();
    ByteBuffer rest = data.peek(data.available());
    StringBuilder line = new StringBuilder();
    String next = nextCharacter(decoder, rest);
    while (!next.isEmpty() && !next.equals("\n") && !next.equals("\r")) {
      line.append(next);
      next = nextCharacter(decoder, rest);
    }
    int end = rest.position();
    if (next.equals("\r")
        && nextCharacter(decoder.onMalformedInput(CodingErrorAction.REPLACE), rest).equals("\n")) {
      end = rest.position();
    }
    data.take(end);
    return line.toString();
  }

  /** Reads a serialized object, under the JVM's deserialization filter. */
  public Object readObject() throws ClassNotFoundException, IOException {
    try (ObjectInputStream in = new ProgramObjects(data)) {
      return in.readObject();
    }
  }

  @Override
  public void write(int value) throws IOException {
    data.extend(1).put((byte) value);
  }

  @Override
  public void write(byte[] source) throws IOException {
    write(source, 0, source.length);
  }

  @Override
  public void write(byte[] source, int offset, int length) throws IOException {
    ByteBuffer checked = ByteBuffer.wrap(source, offset, length);
    data.extend(length).put(checked);
  }

  @Override
  public void writeBoolean(boolean value) throws IOException {
    write(value ? 1 : 0);
  }

  @Override
  public void writeByte(int value) throws IOException {
    write(value);
  }

  @Override
  public void writeChar(int value) throws IOException {
    data.extend(2).putChar((char) value);
  }

  @Override
  public void writeShort(int value) throws IOException {
    data.extend(2).order(integerOrder(encoding)).putShort((short) value);
  }

  public void writeInt2(int value) throws IOException {
    writeShort(value);
  }

  @Override
  public void writeInt(int value) throws IOException {
    data.extend(4).order(integerOrder(encoding)).putInt(value);
  }

  public void writeInt4(int value) throws IOException {
    writeInt(value);
  }

  @Override
  public void writeLong(long value) throws IOException {
    data.extend(8).order(integerOrder(encoding)).putLong(value);
  }

  public void writeInt8(long value) throws IOException {
    writeLong(value);
  }

  @Override
  public void writeFloat(float value) throws IOException {
    int bits = NumericEncoding.floatBits(value, encoding);
    data.extend(4).order(floatOrder(encoding)).putInt(bits);
  }

  @Override
  public void writeDouble(double value) throws IOException {
    long bits = NumericEncoding.doubleBits(value, encoding);
    data.extend(8).order(floatOrder(encoding)).putLong(bits);
  }

  public void writeDecimal2(short value) throws IOException {
    write(PackedDecimal.encode(value, 2, encoding));
  }

  public void writeDecimal4(int value) throws IOException {
    write(PackedDecimal.encode(value, 4, encoding));
  }

  public void writeDecimal8(long value) throws IOException {
    write(PackedDecimal.encode(value, 8, encoding));
  }

  /** Writes the low byte of each character, whatever the character set. */
  @Override
  public void writeBytes(String text) throws IOException {
    ByteBuffer target = data.extend(text.length());
    text.chars().forEach(c -> target.put((byte) c));
  }

  @Override
  public void writeChars(String text) throws IOException {
    data.extend(2 * text.length()).asCharBuffer().put(text);
  }

  @Override
  public void writeUTF(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new DataOutputStream(bytes).writeUTF(text);
    write(bytes.toByteArray());
  }

  /** Writes text in the message's character set, with no length. */
  public void writeString(String text) throws IOException {
    CharsetEncoder encoder = Ccsid.charset(textCcsid(), encoding).newEncoder();
    encoder.onMalformedInput(unmappableAction).onUnmappableCharacter(unmappableAction);
    // The default replacement is ASCII's question mark, and the encoder's own suits its set.
    if (!Arrays.equals(unMappableReplacement, new byte[] {'?'})) {
      encoder.replaceWith(unMappableReplacement);
    }
    ByteBuffer bytes = encoder.encode(CharBuffer.wrap(text.toCharArray()));
    data.extend(bytes.remaining()).put(bytes);
  }

  public void writeObject(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    write(bytes.toByteArray());
  }

  final byte[] dataBytes() {
    return data.toByteArray();
  }

  final void replaceData(byte[] bytes) {
    data.replace(bytes);
  }

  final void fill(PutCall call) {
    call.md = toWire();
    call.properties = wireProperties();
    call.body = data.toByteArray();
  }

  final void receive(GetCall call) {
    fromWire(call.md);
    replaceProperties(call.properties);
    data.replace(call.data);
    totalLength = call.dataLength;
  }

  private CharsetDecoder decoder() throws IOException {
    return Ccsid.charset(textCcsid(), encoding)
        .newDecoder()
        .onMalformedInput(unmappableAction)
        .onUnmappableCharacter(unmappableAction);
  }

  /** Fills the text as far as the bytes go. What follows a full text need not be text. */
  private static void decode(CharsetDecoder decoder, ByteBuffer bytes, CharBuffer text)
      throws IOException {
    CoderResult result = decoder.decode(bytes, text, true);
    if (result.isError() && text.hasRemaining()) {
      result.throwException();
    }
  }

  /** Returns one character, which may be a surrogate pair, or nothing at the end. */
  private static String nextCharacter(CharsetDecoder decoder, ByteBuffer bytes) throws IOException {
    CharBuffer text = CharBuffer.allocate(2).limit(1);
    decode(decoder, bytes, text);
    if (text.position() == 0) {
      decode(decoder, bytes, text.limit(2));
    }
    return text.flip().toString();
  }

  /** Finds classes as the program would, since this library may have a loader of its own. */
  private static final class ProgramObjects extends ObjectInputStream {
    ProgramObjects(MessageBuffer data) throws IOException {
      super(data);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(type.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException e) {
        return super.resolveClass(type);
      }
    }
  }
}
