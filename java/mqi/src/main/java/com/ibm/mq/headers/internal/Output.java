package com.ibm.mq.headers.internal;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/** Gathers the bytes of structures. */
public final class Output {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Representation representation;

  public Output(Representation representation) {
    this.representation = representation;
  }

  /** Returns a length rounded up to the multiple of four that structures need. */
  public static int aligned(int length) {
    return (length + 3) & ~3;
  }

  public Representation representation() {
    return representation;
  }

  public void int32(int... values) {
    ByteBuffer buffer = ByteBuffer.allocate(4 * values.length).order(representation.order());
    buffer.asIntBuffer().put(values);
    bytes(buffer.array());
  }

  public void int64(long... values) {
    ByteBuffer buffer = ByteBuffer.allocate(8 * values.length).order(representation.order());
    buffer.asLongBuffer().put(values);
    bytes(buffer.array());
  }

  public void bytes(byte[] value) {
    bytes.writeBytes(value);
  }

  /** Writes text in exactly that many bytes: padded with blanks, or cut between characters. */
  public void text(String text, int length, Charset charset) {
    ByteBuffer field = ByteBuffer.allocate(length);
    charset
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .onUnmappableCharacter(CodingErrorAction.REPLACE)
        .encode(CharBuffer.wrap(text), field, true);
    byte[] blank = " ".getBytes(charset);
    while (field.remaining() >= blank.length) {
      field.put(blank);
    }
    bytes(field.array());
  }

  public byte[] toByteArray() {
    return bytes.toByteArray();
  }
}
