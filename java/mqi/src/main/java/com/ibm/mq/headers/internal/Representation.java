package com.ibm.mq.headers.internal;

import com.ibm.mq.MQMessage;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.MQChainable;
import io.github.emcue.internal.format.Ccsid;
import io.github.emcue.internal.format.NumericEncoding;
import java.io.UnsupportedEncodingException;
import java.nio.ByteOrder;
import java.nio.charset.Charset;

/** The encoding and character set of a structure. */
public record Representation(int encoding, int ccsid) {
  public static final Representation DEFAULT = new Representation(CMQC.MQENC_NATIVE, Ccsid.UTF8);

  public Representation {
    ccsid = ccsid > 0 ? ccsid : Ccsid.UTF8;
  }

  /** Returns that of an MQMessage, or the default for any other stream. */
  public static Representation of(Object stream) {
    return stream instanceof MQMessage message
        ? new Representation(message.encoding, message.characterSet)
        : DEFAULT;
  }

  /** Returns that of what follows a header which has this one. */
  public Representation after(Object header) {
    if (!(header instanceof MQChainable link)) {
      return this;
    }
    return new Representation(
        link.nextEncoding() != 0 ? link.nextEncoding() : encoding,
        link.nextCharacterSet() > 0 ? link.nextCharacterSet() : ccsid);
  }

  public ByteOrder order() {
    return NumericEncoding.integerOrder(encoding);
  }

  public Charset charset() throws UnsupportedEncodingException {
    return Ccsid.charset(ccsid, encoding);
  }
}
