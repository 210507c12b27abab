package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A list of 64-bit integers. */
public class MQCFIL64 extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_INTEGER64_LIST;

  public int count;
  public long[] values = {};

  public MQCFIL64() {}

  public MQCFIL64(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFIL64(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFIL64(int parameter, long[] value) {
    this.parameter = parameter;
    setValues(value);
  }

  public static int write(Object message, int parameter, long[] value) throws IOException {
    return new MQCFIL64(parameter, value).writeTo(message);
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
    setValues((long[]) value);
  }

  public long[] getValues() {
    return values;
  }

  public void setValues(long[] value) {
    values = value;
    count = value.length;
  }

  public int getCount() {
    return count;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    setValues(new long[checkedCount(fields.getInt(), 8, fields)]);
    fields.asLongBuffer().get(values);
  }

  @Override
  void encodeValue(Output out) {
    out.int32(values.length);
    out.int64(values);
  }
}
