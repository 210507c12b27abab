package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A filter on a string attribute. */
public class MQCFSF extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_STRING_FILTER;

  public int operator;
  public int codedCharSetId;
  public int filterValueLength;
  public String filterValue = "";

  public MQCFSF() {}

  public MQCFSF(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFSF(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFSF(int parameter, int operator, String value) {
    this.parameter = parameter;
    this.operator = operator;
    setFilterValue(value);
  }

  public static int write(Object message, int parameter, int operator, String value)
      throws IOException {
    return new MQCFSF(parameter, operator, value).writeTo(message);
  }

  @Override
  public int getType() {
    return type;
  }

  @Override
  public Object getValue() {
    return filterValue;
  }

  @Override
  public void setValue(Object value) {
    setFilterValue((String) value);
  }

  public String getFilterValue() {
    return filterValue;
  }

  public void setFilterValue(String value) {
    filterValue = value;
    filterValueLength = value.length();
  }

  public int getOperator() {
    return operator;
  }

  public void setOperator(int value) {
    operator = value;
  }

  public int getCodedCharSetId() {
    return codedCharSetId;
  }

  public void setCodedCharSetId(int value) {
    codedCharSetId = value;
  }

  public int getFilterValueLength() {
    return filterValueLength;
  }

  @Override
  int operator() {
    return operator;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) throws IOException {
    operator = fields.getInt();
    codedCharSetId = fields.getInt();
    filterValueLength = fields.getInt();
    filterValue =
        new String(bytes(fields, filterValueLength), charset(codedCharSetId, representation));
  }

  @Override
  void encodeValue(Output out) throws IOException {
    byte[] bytes = filterValue.getBytes(charset(codedCharSetId, out.representation()));
    out.int32(operator, codedCharSetId, bytes.length);
    out.bytes(bytes);
  }
}
