package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.DamagedException;
import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;

/** A parameter of a PCF message. Each starts with its type, its length and its identifier. */
public abstract class PCFParameter extends PCFHeader {
  private static final int PREFIX_LENGTH = 12;

  public int parameter;

  PCFParameter() {}

  /** Reads the parameter at the cursor, whatever its type. A group comes with its members. */
  public static PCFParameter nextParameter(DataInput message) throws MQDataException, IOException {
    Representation representation = Representation.of(message);
    return nextParameter(message, representation.encoding(), representation.ccsid());
  }

  public static PCFParameter nextParameter(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    try {
      return next(new Input(source, new Representation(encoding, characterSet)), 0);
    } catch (DamagedException e) {
      throw Failures.of(e, source);
    }
  }

  /** Returns an MQCFT constant. */
  public abstract int getType();

  public abstract Object getValue();

  public abstract void setValue(Object value);

  public int getParameter() {
    return parameter;
  }

  public void setParameter(int value) {
    parameter = value;
  }

  /** Returns the identifier's names, with slashes between them, or else its number. */
  public String getParameterName() {
    return PCFConstants.lookupParameter(parameter);
  }

  public String getStringValue() {
    return show(getValue());
  }

  public int getStrucLength() {
    return size();
  }

  /** Returns the lowest version of MQCFH that may come before this parameter. */
  public int getHeaderVersion() {
    return switch (getType()) {
      case CMQCFC.MQCFT_INTEGER,
          CMQCFC.MQCFT_INTEGER_LIST,
          CMQCFC.MQCFT_STRING,
          CMQCFC.MQCFT_STRING_LIST ->
          CMQCFC.MQCFH_VERSION_1;
      case CMQCFC.MQCFT_BYTE_STRING -> CMQCFC.MQCFH_VERSION_2;
      default -> CMQCFC.MQCFH_VERSION_3;
    };
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PCFParameter that
        && getType() == that.getType()
        && parameter == that.parameter
        && operator() == that.operator()
        && Objects.deepEquals(getValue(), that.getValue());
  }

  @Override
  public int hashCode() {
    return Objects.hash(getType(), parameter);
  }

  @Override
  public String toString() {
    return type() + " [" + parameter + " (" + getParameterName() + "): " + getStringValue() + "]";
  }

  /** Returns a filter's operator, or 0. */
  int operator() {
    return 0;
  }

  /** Takes the fields after the identifier, which StrucLength has already bounded. */
  abstract void decodeValue(ByteBuffer fields, Representation representation) throws IOException;

  abstract void encodeValue(Output out) throws IOException;

  /** Reads what follows the structure and still belongs to it. */
  void decodeMembers(Input in, int depth) throws IOException {}

  @Override
  protected final void decode(Input in) throws IOException {
    if (in.int32() != getType()) {
      throw new DamagedException(
          CMQCFC.MQRCCF_STRUCTURE_TYPE_ERROR, "the parameter is not an " + type());
    }
    decodeAfterType(in, 0);
  }

  @Override
  protected void encode(Output out) throws IOException {
    Output value = new Output(out.representation());
    encodeValue(value);
    byte[] bytes = value.toByteArray();
    out.int32(getType(), PREFIX_LENGTH + Output.aligned(bytes.length), parameter);
    out.bytes(Arrays.copyOf(bytes, Output.aligned(bytes.length)));
  }

  static PCFParameter next(Input in, int depth) throws IOException {
    int type = in.int32();
    PCFParameter next =
        switch (type) {
          case CMQCFC.MQCFT_INTEGER -> new MQCFIN();
          case CMQCFC.MQCFT_INTEGER_LIST -> new MQCFIL();
          case CMQCFC.MQCFT_INTEGER64 -> new MQCFIN64();
          case CMQCFC.MQCFT_INTEGER64_LIST -> new MQCFIL64();
          case CMQCFC.MQCFT_STRING -> new MQCFST();
          case CMQCFC.MQCFT_STRING_LIST -> new MQCFSL();
          case CMQCFC.MQCFT_BYTE_STRING -> new MQCFBS();
          case CMQCFC.MQCFT_GROUP -> new MQCFGR();
          case CMQCFC.MQCFT_INTEGER_FILTER -> new MQCFIF();
          case CMQCFC.MQCFT_STRING_FILTER -> new MQCFSF();
          case CMQCFC.MQCFT_BYTE_STRING_FILTER -> new MQCFBF();
          default ->
              throw new DamagedException(
                  CMQCFC.MQRCCF_STRUCTURE_TYPE_ERROR, "no PCF parameter has the type " + type);
        };
    next.decodeAfterType(in, depth);
    return next;
  }

  /** Checks a count of items against the bytes that are left, before memory is taken for them. */
  static int checkedCount(int count, int itemLength, ByteBuffer fields) {
    if (count < 0 || (long) count * itemLength > fields.remaining()) {
      throw new BufferUnderflowException();
    }
    return count;
  }

  static byte[] bytes(ByteBuffer fields, int length) {
    byte[] bytes = new byte[checkedCount(length, 1, fields)];
    fields.get(bytes);
    return bytes;
  }

  /** Returns the character set of a string, whose own CCSID may leave it to the message. */
  static Charset charset(int ccsid, Representation message) throws IOException {
    return (ccsid > 0 ? new Representation(message.encoding(), ccsid) : message).charset();
  }

  private void decodeAfterType(Input in, int depth) throws IOException {
    int length = in.int32();
    try {
      if (length < PREFIX_LENGTH) {
        throw new BufferUnderflowException();
      }
      parameter = in.int32();
      decodeValue(in.buffer(length - PREFIX_LENGTH), in.representation());
    } catch (BufferUnderflowException e) {
      throw new DamagedException(
          CMQC.MQRC_STRUC_LENGTH_ERROR,
          "the fields of an " + type() + " do not fit its StrucLength of " + length);
    }
    decodeMembers(in, depth);
  }
}
