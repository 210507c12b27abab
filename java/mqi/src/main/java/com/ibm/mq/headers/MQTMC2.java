package com.ibm.mq.headers;

import com.ibm.mq.headers.internal.MQTMC2Fields;
import java.io.DataInput;
import java.io.IOException;

/** A trigger message in characters, as a trigger monitor passes it to a program. */
public class MQTMC2 extends MQTMC2Fields {
  public MQTMC2() {}

  public MQTMC2(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQTMC2(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  public void setApplType(int value) {
    setApplType("%4s".formatted(value));
  }
}
