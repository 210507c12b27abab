package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A list of integers. */
public class MQCFIL extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_INTEGER_LIST;

  public int count;
  public int[] values = {};

  public MQCFIL() {}

  public MQCFIL(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFIL(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFIL(int parameter, int[] value) {
    this.parameter = parameter;
    setValues(value);
  }

  public static int write(Object message, int parameter, int[] value) throws IOException {
    return new MQCFIL(parameter, value).writeTo(message);
  }

  @Override
  public int getType() {
    return type;
  }

  @Override
  public Object getValue() {
    return values;
  }

  @Override
  public void setValue(Object value) {
    setValues((int[]) value);
  }

  public int[] getValues() {
    return values;
  }

  public void setValues(int[] value) {
    values = value;
    count = value.length;
  }

  public int getCount() {
    return count;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    setValues(new int[checkedCount(fields.getInt(), 4, fields)]);
    fields.asIntBuffer().get(values);
  }

  @Override
  void encodeValue(Output out) {
    out.int32(values.length);
    out.int32(values);
  }
}
