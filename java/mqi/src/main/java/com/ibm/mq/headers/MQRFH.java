package com.ibm.mq.headers;

import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.MQRFHFields;
import com.ibm.mq.headers.internal.Output;
import java.io.DataInput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The first rules and formatting header, which holds names and values with blanks between them. */
public class MQRFH extends MQRFHFields {
  /** A name and its value. */
  public interface NameValuePair {
    String getName();

    String getValue();
  }

  private record Pair(String getName, String getValue) implements NameValuePair {}

  /** A token is bare, or it is in quotes, and then any quote in it is doubled. */
  private static final Pattern TOKEN =
      Pattern.compile("\\G *+(?:\"((?:[^\"]++|\"\")*+)\"|([^ \"]++))(?![^ ])");

  private String nameValueString = "";

  public MQRFH() {}

  public MQRFH(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQRFH(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  public String getNameValueData() {
    return nameValueString;
  }

  public void setNameValueData(String value) {
    nameValueString = Objects.toString(value, "");
  }

  public List<NameValuePair> getNameValuePairs() throws IOException {
    String text = content();
    List<String> tokens = new ArrayList<>();
    int end = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); end = token.end()) {
      tokens.add(token.group(2) != null ? token.group(2) : token.group(1).replace("\"\"", "\""));
    }
    if (end < text.length() || tokens.size() % 2 != 0) {
      throw damaged("its NameValueString is not pairs of names and values");
    }
    List<NameValuePair> pairs = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i += 2) {
      pairs.add(new Pair(tokens.get(i), tokens.get(i + 1)));
    }
    return pairs;
  }

  public void addNameValuePair(String name, String value) throws IOException {
    nameValueString = (content() + " " + quoted(name) + " " + quoted(value)).stripLeading();
  }

  @Override
  public String toString() {
    return super.toString() + "\n\tNameValueString: " + content();
  }

  @Override
  protected void decodeTail(Input in, int length) throws IOException {
    nameValueString = new String(in.bytes(length), in.representation().charset());
  }

  @Override
  protected void encodeTail(Output out) throws IOException {
    Charset charset = out.representation().charset();
    out.text(nameValueString, Output.aligned(nameValueString.getBytes(charset).length), charset);
  }

  /** Returns the string without its padding, and without what follows a zero. */
  private String content() {
    return nameValueString.split("\0", 2)[0].stripTrailing();
  }

  private static String quoted(String token) {
    boolean bare = !token.isEmpty() && !token.contains(" ") && !token.contains("\"");
    return bare ? token : "\"" + token.replace("\"", "\"\"") + "\"";
  }
}
