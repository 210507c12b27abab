package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A byte string parameter. */
public class MQCFBS extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_BYTE_STRING;

  public int stringLength;
  public byte[] string = {};

  public MQCFBS() {}

  public MQCFBS(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFBS(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFBS(int parameter, byte[] value) {
    this.parameter = parameter;
    setString(value);
  }

  public static int write(Object message, int parameter, byte[] value) throws IOException {
    return new MQCFBS(parameter, value).writeTo(message);
  }

  @Override
  public int getType() {
    return type;
  }

  @Override
  public Object getValue() {
    return string;
  }

  @Override
  public void setValue(Object value) {
    setString((byte[]) value);
  }

  public byte[] getString() {
    return string;
  }

  public void setString(byte[] value) {
    string = value;
    stringLength = value.length;
  }

  public int getStringLength() {
    return stringLength;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    setString(bytes(fields, fields.getInt()));
  }

  @Override
  void encodeValue(Output out) {
    out.int32(string.length);
    out.bytes(string);
  }
}
