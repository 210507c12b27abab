package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A filter on an integer attribute. */
public class MQCFIF extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_INTEGER_FILTER;

  public int operator;
  public int filterValue;

  public MQCFIF() {}

  public MQCFIF(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFIF(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFIF(int parameter, int operator, int value) {
    this.parameter = parameter;
    this.operator = operator;
    setFilterValue(value);
  }

  public static int write(Object message, int parameter, int operator, int value)
      throws IOException {
    return new MQCFIF(parameter, operator, value).writeTo(message);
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
    setFilterValue((Integer) value);
  }

  public int getFilterValue() {
    return filterValue;
  }

  public void setFilterValue(int value) {
    filterValue = value;
  }

  public int getOperator() {
    return operator;
  }

  public void setOperator(int value) {
    operator = value;
  }

  @Override
  int operator() {
    return operator;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    operator = fields.getInt();
    filterValue = fields.getInt();
  }

  @Override
  void encodeValue(Output out) {
    out.int32(operator, filterValue);
  }
}
