package com.ibm.mq.headers;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.internal.DamagedException;
import com.ibm.mq.headers.internal.Output;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** One folder of an MQRFH2: the text that it came as, and its elements once they are needed. */
final class Folder {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_ELEMENTS = 65_536;
  private static final Pattern FIRST_TAG = Pattern.compile("\\s*+<([^\\s/>]++)");

  private final String original;
  private final byte[] bytes;
  private final Charset charset;
  private FolderElement root;

  Folder(String text) {
    original = text.trim();
    bytes = null;
    charset = null;
  }

  Folder(byte[] bytes, Charset charset) {
    this.bytes = bytes;
    this.charset = charset;
    original = new String(bytes, charset).split("\0", 2)[0].trim();
  }

  boolean isNamed(String name) {
    Matcher tag = FIRST_TAG.matcher(original);
    return tag.lookingAt() && tag.group(1).equals(name);
  }

  String text() {
    return isChanged() ? root.toXML() : original;
  }

  FolderElement root() throws IOException {
    if (root == null) {
      try {
        root = parse();
      } catch (XMLStreamException | IllegalArgumentException e) {
        throw new DamagedException(
            CMQC.MQRC_RFH_FORMAT_ERROR, "an MQRFH2 folder is damaged: " + e.getMessage());
      }
    }
    return root;
  }

  void encode(Output out, Charset wanted) {
    if (wanted.equals(charset) && !isChanged()) {
      out.int32(bytes.length);
      out.bytes(bytes);
    } else {
      String text = text();
      int length = Output.aligned(text.getBytes(wanted).length);
      out.int32(length);
      out.text(text, length, wanted);
    }
  }

  private boolean isChanged() {
    return root != null && root.isChanged();
  }

  /** Escapes the carriage returns in values, which an XML parser would turn into line feeds. */
  private String withReturnsKept() {
    StringBuilder xml = new StringBuilder();
    boolean inTag = false;
    for (int i = 0; i < original.length(); i++) {
      char c = original.charAt(i);
      inTag = c == '<' || (inTag && c != '>');
      if (c == '\r' && !inTag) {
        xml.append("&#13;");
      } else {
        xml.append(c);
      }
    }
    return xml.toString();
  }

  private FolderElement parse() throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false); // xsi:nil comes undeclared
    factory.setProperty(XMLInputFactory.IS_COALESCING, true);
    XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(withReturnsKept()));
    FolderElement folder = null;
    FolderElement open = null;
    int depth = 0;
    int count = 0;
    while (xml.hasNext()) {
      switch (xml.next()) {
        case XMLStreamConstants.START_ELEMENT -> {
          if (++depth > MAX_DEPTH || ++count > MAX_ELEMENTS) {
            throw new XMLStreamException(
                "it may have " + MAX_ELEMENTS + " elements, nested " + MAX_DEPTH + " deep");
          }
          open =
              open == null
                  ? new FolderElement(xml.getLocalName(), null)
                  : open.addElement(xml.getLocalName());
          folder = folder == null ? open : folder;
          for (int i = 0; i < xml.getAttributeCount(); i++) {
            String prefix = Objects.toString(xml.getAttributePrefix(i), "");
            open.setAttributeValue(
                (prefix.isEmpty() ? "" : prefix + ":") + xml.getAttributeLocalName(i),
                xml.getAttributeValue(i));
          }
        }
        case XMLStreamConstants.CHARACTERS -> open.append(xml.getText());
        case XMLStreamConstants.END_ELEMENT -> {
          open = open.parent();
          depth--;
        }
        case XMLStreamConstants.DTD -> throw new XMLStreamException("it may not have a DOCTYPE");
        default -> {}
      }
    }
    folder.markUnchanged();
    return folder;
  }
}
