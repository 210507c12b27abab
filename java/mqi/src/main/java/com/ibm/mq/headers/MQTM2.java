package com.ibm.mq.headers;

import java.io.DataInput;
import java.io.IOException;

/** Is the older name of {@link MQTMC2}. */
public class MQTM2 extends MQTMC2 {
  public MQTM2() {}

  public MQTM2(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQTM2(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }
}
