package com.ibm.mq.headers;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.internal.Representation;
import com.ibm.mq.headers.pcf.MQCFH;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** A chain of headers that a program can change and write again, with or without the body. */
@SuppressWarnings("rawtypes") // as IBM's is, so that programs may assign it to any List
public class MQHeaderList extends AbstractList {
  private final List<MQHeader> headers = new ArrayList<>();
  private Object body;
  private String bodyFormat;

  public MQHeaderList() {}

  public MQHeaderList(MQHeader[] headers) {
    this.headers.addAll(Arrays.asList(headers));
  }

  public MQHeaderList(DataInput message) throws MQDataException, IOException {
    read(message);
  }

  public MQHeaderList(DataInput message, boolean readBody) throws MQDataException, IOException {
    read(message, readBody);
  }

  public MQHeaderList(DataInput message, String format, int encoding, int characterSet)
      throws MQDataException, IOException {
    read(message, format, encoding, characterSet, false);
  }

  public MQHeaderList(
      DataInput message, String format, int encoding, int characterSet, boolean readBody)
      throws MQDataException, IOException {
    read(message, format, encoding, characterSet, readBody);
  }

  /** Replaces the list with the headers at the cursor, and returns their length. */
  public int read(DataInput message) throws MQDataException, IOException {
    return read(message, false);
  }

  public int read(DataInput message, boolean readBody) throws MQDataException, IOException {
    return read(new MQHeaderIterator(message), readBody);
  }

  public int read(
      DataInput message, String format, int encoding, int characterSet, boolean readBody)
      throws MQDataException, IOException {
    return read(new MQHeaderIterator(message, format, encoding, characterSet), readBody);
  }

  public int write(DataOutput message) throws IOException {
    return write(message, false);
  }

  public int write(DataOutput message, boolean writeBody) throws IOException {
    Representation first = Representation.of(message);
    return write(message, first.encoding(), first.ccsid(), writeBody);
  }

  public int write(DataOutput message, int encoding, int characterSet) throws IOException {
    return write(message, encoding, characterSet, false);
  }

  /** Writes each header, and the body, as the header before it describes. */
  public int write(DataOutput message, int encoding, int characterSet, boolean writeBody)
      throws IOException {
    Representation next = new Representation(encoding, characterSet);
    int length = 0;
    for (MQHeader header : headers) {
      length += header.write(message, next.encoding(), next.ccsid());
      next = next.after(header);
    }
    if (writeBody && body != null) {
      byte[] bytes = body instanceof String text ? text.getBytes(next.charset()) : (byte[]) body;
      message.write(bytes);
      length += bytes.length;
    }
    return length;
  }

  /** Returns the format for the descriptor: that of the first header, or else of the body. */
  public String getFormat() {
    return formatAt(0, CMQC.MQFMT_NONE);
  }

  /** Makes each header announce what now follows it, and returns {@link #getFormat}. */
  public String updateHeaderChaining() {
    for (int i = 0; i < headers.size(); i++) {
      if (headers.get(i) instanceof MQChainable link) {
        link.nextFormat(formatAt(i + 1, link.nextFormat()));
      }
    }
    return getFormat();
  }

  /** Returns a String or bytes, or null if the body was not read. */
  public Object getBody() {
    return body;
  }

  public void setBody(Object body) {
    if (body != null && !(body instanceof String) && !(body instanceof byte[])) {
      throw new IllegalArgumentException("a body is a String or a byte[]");
    }
    this.body = body;
    if (body instanceof String) {
      bodyFormat = CMQC.MQFMT_STRING;
    }
  }

  /** Returns the index of the first header of a type such as MQRFH2, or -1. */
  public int indexOf(String type) {
    return headers.stream().map(MQHeader::type).toList().indexOf(type);
  }

  @Override
  public Object get(int index) {
    return headers.get(index);
  }

  @Override
  public int size() {
    return headers.size();
  }

  @Override
  public Object set(int index, Object header) {
    return headers.set(index, (MQHeader) header);
  }

  @Override
  public void add(int index, Object header) {
    headers.add(index, (MQHeader) header);
    modCount++;
  }

  @Override
  public Object remove(int index) {
    modCount++;
    return headers.remove(index);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    headers.forEach(header -> text.append(header).append('\n'));
    if (body != null) {
      text.append("Body: ")
          .append(body instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : body);
    }
    return text.toString();
  }

  private int read(MQHeaderIterator chain, boolean readBody) throws MQDataException, IOException {
    clear();
    while (chain.hasNext()) {
      headers.add(chain.nextHeader());
    }
    bodyFormat = chain.format();
    body = readBody ? chain.getBody() : null;
    return headers.stream().mapToInt(MQHeader::size).sum();
  }

  private String formatAt(int index, String unknown) {
    if (index == headers.size()) {
      return Objects.toString(bodyFormat, unknown);
    }
    MQHeader header = headers.get(index);
    if (header instanceof MQChainable link) {
      return link.format();
    }
    if (header instanceof MQCFH pcf) {
      return pcf.type == CMQCFC.MQCFT_EVENT ? CMQC.MQFMT_EVENT : CMQC.MQFMT_ADMIN;
    }
    return header instanceof MQTM trigger ? trigger.format() : unknown;
  }
}
