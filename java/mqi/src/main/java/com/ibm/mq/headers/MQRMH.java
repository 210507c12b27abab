package com.ibm.mq.headers;

import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.MQRMHFields;
import com.ibm.mq.headers.internal.Output;
import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The header of a reference message. The lengths and offsets of its four names follow them. */
public class MQRMH extends MQRMHFields {
  private static final List<String> PARTS = List.of("SrcEnv", "SrcName", "DestEnv", "DestName");

  private final Map<String, String> texts = new HashMap<>();

  public MQRMH() {}

  public MQRMH(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQRMH(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  public String getSrcEnvData() {
    return texts.getOrDefault("SrcEnv", "");
  }

  public void setSrcEnvData(String value) {
    texts.put("SrcEnv", Objects.toString(value, ""));
  }

  public String getSrcNameData() {
    return texts.getOrDefault("SrcName", "");
  }

  public void setSrcNameData(String value) {
    texts.put("SrcName", Objects.toString(value, ""));
  }

  public String getDestEnvData() {
    return texts.getOrDefault("DestEnv", "");
  }

  public void setDestEnvData(String value) {
    texts.put("DestEnv", Objects.toString(value, ""));
  }

  public String getDestNameData() {
    return texts.getOrDefault("DestName", "");
  }

  public void setDestNameData(String value) {
    texts.put("DestName", Objects.toString(value, ""));
  }

  @Override
  protected void decodeTail(Input in, int length) throws IOException {
    byte[] tail = in.bytes(length);
    texts.clear();
    for (String part : PARTS) {
      int size = (int) getValue(part + "Length");
      long start = (int) getValue(part + "Offset") - (long) fixedLength();
      if (size == 0) {
        continue;
      }
      if (size < 0 || start < 0 || start + size > length) {
        throw damaged("its " + part + " lies outside it");
      }
      texts.put(part, new String(tail, (int) start, size, in.representation().charset()));
    }
  }

  @Override
  protected void encodeTail(Output out) throws IOException {
    int offset = fixedLength();
    for (String part : PARTS) {
      byte[] bytes = texts.getOrDefault(part, "").getBytes(out.representation().charset());
      setValue(part + "Length", bytes.length);
      setValue(part + "Offset", bytes.length == 0 ? 0 : offset);
      out.bytes(Arrays.copyOf(bytes, Output.aligned(bytes.length)));
      offset += Output.aligned(bytes.length);
    }
  }
}
