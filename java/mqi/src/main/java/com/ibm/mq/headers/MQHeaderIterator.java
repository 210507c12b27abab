package com.ibm.mq.headers;

import com.ibm.mq.MQMessage;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.internal.Representation;
import com.ibm.mq.headers.pcf.MQCFH;
import com.ibm.mq.headers.pcf.PCFParameter;
import io.github.emcue.internal.mqi.MQExceptions;
import java.io.DataInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;

/**
 * Reads a message's headers one by one, from its cursor. PCF gives its MQCFH and each parameter.
 */
@SuppressWarnings("rawtypes") // as IBM's is, so that programs may assign it to any Iterator
public class MQHeaderIterator implements Iterator {
  private static final int MAX_HEADERS = 64;

  private final DataInput message;
  private String format;
  private Representation representation;
  private int headers;
  private int parametersLeft;

  /** Starts from an MQMessage's format, encoding and character set. */
  public MQHeaderIterator(DataInput message) {
    this(
        message,
        message instanceof MQMessage described ? described.format : CMQC.MQFMT_NONE,
        Representation.of(message).encoding(),
        Representation.of(message).ccsid());
  }

  public MQHeaderIterator(DataInput message, String format, int encoding, int characterSet) {
    this.message = message;
    this.format = format;
    representation = new Representation(encoding, characterSet);
  }

  @Override
  public boolean hasNext() {
    return parametersLeft > 0 || MQHeaderRegistry.getDefault().knows(format);
  }

  /** Is {@link #nextHeader}, with its failure as the cause of an IllegalStateException. */
  @Override
  public Object next() {
    try {
      return nextHeader();
    } catch (MQDataException | IOException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  public MQHeader nextHeader() throws MQDataException, IOException {
    if (!hasNext()) {
      throw new NoSuchElementException("the message has no more headers");
    }
    if (parametersLeft > 0) {
      parametersLeft--;
      return PCFParameter.nextParameter(message, representation.encoding(), representation.ccsid());
    }
    if (++headers > MAX_HEADERS) {
      String text =
          MQExceptions.summary(CMQC.MQCC_FAILED, CMQC.MQRC_HEADER_ERROR)
              + " a chain has at most "
              + MAX_HEADERS
              + " headers";
      throw new MQDataException(text, "MQJE001", CMQC.MQRC_HEADER_ERROR, CMQC.MQCC_FAILED);
    }
    MQHeader header = MQHeaderRegistry.getDefault().create(format);
    header.read(message, representation.encoding(), representation.ccsid());
    format = header instanceof MQChainable link ? link.nextFormat() : CMQC.MQFMT_NONE;
    representation = representation.after(header);
    parametersLeft = header instanceof MQCFH pcf ? pcf.parameterCount : 0;
    return header;
  }

  /** Leaves the cursor at the body. */
  public DataInput skipHeaders() throws MQDataException, IOException {
    while (hasNext()) {
      nextHeader();
    }
    return message;
  }

  /** Returns the body as a String if its format is MQSTR, and otherwise as bytes. */
  public Object getBody() throws MQDataException, IOException {
    skipHeaders();
    return Objects.toString(format, "").strip().equals(CMQC.MQFMT_STRING.strip())
        ? getBodyAsText()
        : getBodyAsBytes();
  }

  public byte[] getBodyAsBytes() throws MQDataException, IOException {
    skipHeaders();
    if (message instanceof MQMessage whole) {
      byte[] body = new byte[whole.getDataLength()];
      whole.readFully(body);
      return body;
    }
    if (message instanceof InputStream stream) {
      return stream.readAllBytes();
    }
    throw new IOException("the end of a body is known only in an MQMessage or an InputStream");
  }

  public String getBodyAsText() throws MQDataException, IOException {
    byte[] body = getBodyAsBytes();
    return new String(body, representation.charset());
  }

  /** Returns the format of what is at the cursor. */
  String format() {
    return format;
  }
}
