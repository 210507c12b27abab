package com.ibm.mq.headers;

import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.MQXQHFields;
import com.ibm.mq.headers.internal.Output;
import java.io.DataInput;
import java.io.IOException;

/** The header of a message on a transmission queue. */
public class MQXQH extends MQXQHFields implements MQChainable {
  private MQMD1 msgDesc = new MQMD1();

  public MQXQH() {}

  public MQXQH(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQXQH(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  public MQMD1 getMsgDesc() {
    return msgDesc;
  }

  public void setMsgDesc(MQMD1 value) {
    msgDesc = value;
  }

  @Override
  public int nextEncoding() {
    return msgDesc.nextEncoding();
  }

  @Override
  public void nextEncoding(int value) {
    msgDesc.nextEncoding(value);
  }

  @Override
  public int nextCharacterSet() {
    return msgDesc.nextCharacterSet();
  }

  @Override
  public void nextCharacterSet(int value) {
    msgDesc.nextCharacterSet(value);
  }

  @Override
  public String nextFormat() {
    return msgDesc.nextFormat();
  }

  @Override
  public void nextFormat(String value) {
    msgDesc.nextFormat(value);
  }

  @Override
  public String toString() {
    return super.toString() + "\n" + msgDesc;
  }

  @Override
  protected void decodeTail(Input in, int length) throws IOException {
    decodePart(msgDesc, in);
  }

  @Override
  protected void encodeTail(Output out) throws IOException {
    encodePart(msgDesc, out);
  }
}
