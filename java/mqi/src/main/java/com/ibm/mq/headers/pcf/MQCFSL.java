package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.DamagedException;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;

/** A list of strings, which are padded to one length in a message. */
public class MQCFSL extends PCFParameter {
  public static final int type = CMQCFC.MQCFT_STRING_LIST;

  /** Empty strings take no bytes, so the length of the message does not bound their count. */
  private static final int MAX_EMPTY_STRINGS = 256;

  public int codedCharSetId;
  public int count;
  public int stringLength;
  public String[] strings = {};

  public MQCFSL() {}

  public MQCFSL(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFSL(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFSL(int parameter, String[] value) {
    this.parameter = parameter;
    setStrings(value);
  }

  public static int write(Object message, int parameter, String[] value) throws IOException {
    return new MQCFSL(parameter, value).writeTo(message);
  }

  @Override
  public int getType() {
    return type;
  }

  @Override
  public Object getValue() {
    return strings;
  }

  @Override
  public void setValue(Object value) {
    setStrings((String[]) value);
  }

  public String[] getStrings() {
    return strings;
  }

  public void setStrings(String[] value) {
    strings = value;
    count = value.length;
    stringLength = Arrays.stream(value).mapToInt(String::length).max().orElse(0);
  }

  public int getCodedCharSetId() {
    return codedCharSetId;
  }

  public void setCodedCharSetId(int value) {
    codedCharSetId = value;
  }

  public int getCount() {
    return count;
  }

  public int getStringLength() {
    return stringLength;
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) throws IOException {
    codedCharSetId = fields.getInt();
    count = fields.getInt();
    stringLength = fields.getInt();
    if (stringLength == 0 && count > MAX_EMPTY_STRINGS) {
      throw new DamagedException(
          CMQCFC.MQRCCF_CFSL_COUNT_ERROR, "a list has " + count + " empty strings");
    }
    strings =
        new String
            [checkedCount(count, stringLength < 0 ? Integer.MAX_VALUE : stringLength, fields)];
    Charset charset = charset(codedCharSetId, representation);
    for (int i = 0; i < count; i++) {
      strings[i] = stringLength == 0 ? "" : new String(bytes(fields, stringLength), charset);
    }
  }

  @Override
  void encodeValue(Output out) throws IOException {
    Charset charset = charset(codedCharSetId, out.representation());
    int length =
        Arrays.stream(strings).mapToInt(text -> text.getBytes(charset).length).max().orElse(0);
    out.int32(codedCharSetId, strings.length, length);
    for (String text : strings) {
      out.text(text, length, charset);
    }
  }
}
