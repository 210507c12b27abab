package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An integer parameter. */
public class MQCFIN extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_INTEGER;

  public int value;

  public MQCFIN() {}

  public MQCFIN(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFIN(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFIN(int parameter, int value) {
    this.parameter = parameter;
    setIntValue(value);
  }

  public static int write(Object message, int parameter, int value) throws IOException {
    return new MQCFIN(parameter, value).writeTo(message);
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
    setIntValue((Integer) value);
  }

  public int getIntValue() {
    return value;
  }

  public void setIntValue(int value) {
    this.value = value;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    value = fields.getInt();
  }

  @Override
  void encodeValue(Output out) {
    out.int32(value);
  }
}
