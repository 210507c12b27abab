package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A string parameter. One that was read keeps its padding. */
public class MQCFST extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_STRING;

  public int codedCharSetId;
  public int stringLength;
  public String string = "";

  public MQCFST() {}

  public MQCFST(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFST(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFST(int parameter, String value) {
    this.parameter = parameter;
    setString(value);
  }

  public static int write(Object message, int parameter, String value) throws IOException {
    return new MQCFST(parameter, value).writeTo(message);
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
    setString((String) value);
  }

  public String getString() {
    return string;
  }

  public void setString(String value) {
    string = value;
    stringLength = value.length();
  }

  public int getCodedCharSetId() {
    return codedCharSetId;
  }

  public void setCodedCharSetId(int value) {
    codedCharSetId = value;
  }

  public int getStringLength() {
    return stringLength;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) throws IOException {
    codedCharSetId = fields.getInt();
    stringLength = fields.getInt();
    string = new String(bytes(fields, stringLength), charset(codedCharSetId, representation));
  }

  @Override
  void encodeValue(Output out) throws IOException {
    byte[] bytes = string.getBytes(charset(codedCharSetId, out.representation()));
    out.int32(codedCharSetId, bytes.length);
    out.bytes(bytes);
  }
}
