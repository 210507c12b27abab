package com.ibm.mq.headers.internal;

import com.ibm.mq.headers.MQChainable;

/** A header that has the fields Encoding, CodedCharSetId and Format. */
public abstract class ChainedHeader extends FixedHeader implements MQChainable {
  protected ChainedHeader(Layout layout) {
    super(layout);
  }

  @Override
  public int nextEncoding() {
    return (int) getValue("Encoding");
  }

  @Override
  public void nextEncoding(int value) {
    setValue("Encoding", value);
  }

  @Override
  public int nextCharacterSet() {
    return (int) getValue("CodedCharSetId");
  }

  @Override
  public void nextCharacterSet(int value) {
    setValue("CodedCharSetId", value);
  }

  @Override
  public String nextFormat() {
    return (String) getValue("Format");
  }

  @Override
  public void nextFormat(String value) {
    setValue("Format", value);
  }
}
