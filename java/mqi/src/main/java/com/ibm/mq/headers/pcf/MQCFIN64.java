package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A 64-bit integer parameter. */
public class MQCFIN64 extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_INTEGER64;

  public long value;

  public MQCFIN64() {}

  public MQCFIN64(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFIN64(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFIN64(int parameter, long value) {
    this.parameter = parameter;
    setLongValue(value);
  }

  public static int write(Object message, int parameter, long value) throws IOException {
    return new MQCFIN64(parameter, value).writeTo(message);
  }

  @Override
  public int getType() {
    return type;
  }

  @Override
  public Object getValue() {
    return value;
  }

  @Override
  public void setValue(Object value) {
    setLongValue((Long) value);
  }

  public long getLongValue() {
    return value;
  }

  public void setLongValue(long value) {
    this.value = value;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    fields.getInt(); // reserved
    value = fields.getLong();
  }

  @Override
  void encodeValue(Output out) {
    out.int32(0);
    out.int64(value);
  }
}
