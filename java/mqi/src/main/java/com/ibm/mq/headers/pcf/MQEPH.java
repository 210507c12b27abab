package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.MQEPHFields;
import com.ibm.mq.headers.internal.Output;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Enumeration;

/** A header that holds PCF, before other data. */
public class MQEPH extends MQEPHFields implements PCFContent {
  private final PCFMessage content = new PCFMessage(CMQCFC.MQCFT_NONE, CMQCFC.MQCMD_NONE, 1, true);

  public MQEPH() {
    content.setValue("Version", CMQCFC.MQCFH_VERSION_3);
  }

  public MQEPH(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQEPH(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  @Override
  public void addParameter(PCFParameter member) {
    content.addParameter(member);
  }

  @Override
  public Enumeration<PCFParameter> getParameters() {
    return content.getParameters();
  }

  @Override
  public int getParameterCount() {
    return content.getParameterCount();
  }

  @Override
  public String toString() {
    return super.toString() + "\n" + content;
  }

  @Override
  protected void decodeTail(Input in, int length) throws IOException {
    DataInput pcf = new DataInputStream(new ByteArrayInputStream(in.bytes(length)));
    decodePart(content, new Input(pcf, in.representation()));
  }

  @Override
  protected void encodeTail(Output out) throws IOException {
    encodePart(content, out);
  }
}
