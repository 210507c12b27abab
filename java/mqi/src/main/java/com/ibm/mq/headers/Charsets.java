package com.ibm.mq.headers;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.internal.Representation;
import java.io.UnsupportedEncodingException;

/** Converts between text and its bytes in a CCSID. An encoding gives UTF-16 its byte order. */
public class Charsets {
  private Charsets() {}

  public static String convert(byte[] bytes, int ccsid) throws UnsupportedEncodingException {
    return convert(bytes, 0, bytes.length, ccsid);
  }

  public static String convert(byte[] bytes, int ccsid, int encoding)
      throws UnsupportedEncodingException {
    return convert(bytes, 0, bytes.length, ccsid, encoding);
  }

  public static String convert(byte[] bytes, int offset, int length, int ccsid)
      throws UnsupportedEncodingException {
    return convert(bytes, offset, length, ccsid, CMQC.MQENC_NATIVE);
  }

  public static String convert(byte[] bytes, int offset, int length, int ccsid, int encoding)
      throws UnsupportedEncodingException {
    return new String(bytes, offset, length, new Representation(encoding, ccsid).charset());
  }

  public static byte[] convert(String text, int ccsid) throws UnsupportedEncodingException {
    return CCSID.convert(text, ccsid);
  }
}
