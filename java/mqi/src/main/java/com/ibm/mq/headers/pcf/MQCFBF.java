package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A filter on a byte string attribute. */
public class MQCFBF extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_BYTE_STRING_FILTER;

  public int operator;
  public int filterValueLength;
  public byte[] filterValue = {};

  public MQCFBF() {}

  public MQCFBF(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFBF(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFBF(int parameter, int operator, byte[] value) {
    this.parameter = parameter;
    this.operator = operator;
    setFilterValue(value);
  }

  public static int write(Object message, int parameter, int operator, byte[] value)
      throws IOException {
    return new MQCFBF(parameter, operator, value).writeTo(message);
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
    setFilterValue((byte[]) value);
  }

  public byte[] getFilterValue() {
    return filterValue;
  }

  public void setFilterValue(byte[] value) {
    filterValue = value;
    filterValueLength = value.length;
  }

  public int getOperator() {
    return operator;
  }

  public void setOperator(int value) {
    operator = value;
  }

  public int getFilterValueLength() {
    return filterValueLength;
  }

  @Override
  int operator() {
    return operator;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    operator = fields.getInt();
    setFilterValue(bytes(fields, fields.getInt()));
  }

  @Override
  void encodeValue(Output out) {
    out.int32(operator, filterValue.length);
    out.bytes(filterValue);
  }
}
