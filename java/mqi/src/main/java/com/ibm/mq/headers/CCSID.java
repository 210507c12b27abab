package com.ibm.mq.headers;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.internal.Representation;
import io.github.emcue.internal.format.Ccsid;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;

/** Converts between CCSIDs, Java's names for character sets, bytes and text. */
public class CCSID {
  public CCSID() {}

  public static String getCodepage(int ccsid) throws UnsupportedEncodingException {
    return charset(ccsid).name();
  }

  public static int getCCSID(String codepage) throws UnsupportedEncodingException {
    return Ccsid.of(codepage);
  }

  public static String convert(byte[] bytes, int ccsid) throws UnsupportedEncodingException {
    return new String(bytes, charset(ccsid));
  }

  public static byte[] convert(String text, int ccsid) throws UnsupportedEncodingException {
    return text.getBytes(charset(ccsid));
  }

  private static Charset charset(int ccsid) throws UnsupportedEncodingException {
    return new Representation(CMQC.MQENC_NATIVE, ccsid).charset();
  }
}
