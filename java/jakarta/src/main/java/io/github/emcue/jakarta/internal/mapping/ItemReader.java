package io.github.emcue.jakarta.internal.mapping;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the body of a map or stream message, in one pass.
 *
 * <p>It is only like XML: its values may have control characters and unpaired surrogates, and
 * xsi:nil has no namespace, so an XML parser would refuse it. Items do not nest, and there are no
 * document types and no entities but XML's five.
 */
final class ItemReader {
  private static final String SPACES = " \t\r\n";
  private static final String ENDS_NAME = SPACES + "<>/='\"";
  private static final Pattern REFERENCE =
      Pattern.compile("&(?:(lt|gt|amp|quot|apos)|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));");
  private static final Map<String, String> ENTITIES =
      Map.of("lt", "<", "gt", ">", "amp", "&", "quot", "\"", "apos", "'");

  /** An opening tag. Its attributes are null if they are absent. */
  private record Tag(String element, String name, String type, String nil, boolean empty) {}

  private final String text;
  private final String root;
  private int at;

  private ItemReader(String text, String root) {
    this.text = text;
    this.root = root;
  }

  static Map<String, Object> map(String text) throws JMSException {
    Map<String, Object> entries = new LinkedHashMap<>();
    new ItemReader(text, ItemWriter.MAP).read(entries::put);
    return entries;
  }

  static List<Object> stream(String text) throws JMSException {
    List<Object> items = new ArrayList<>();
    new ItemReader(text, ItemWriter.STREAM).read((name, value) -> items.add(value));
    return items;
  }

  private void read(BiConsumer<String, Object> items) throws JMSException {
    if (text.isEmpty()) {
      return;
    }
    skip("\uFEFF");
    skipRemarks();
    Tag outer = tag();
    if (!outer.element().equals(root)) {
      throw damaged("<" + root + "> is expected");
    }
    if (!outer.empty()) {
      for (skipRemarks(); !text.startsWith("</", at); skipRemarks()) {
        Tag item = tag();
        // In the compatible style, an entry's name is that of its element.
        items.accept(item.name() == null ? item.element() : item.name(), value(item));
      }
      close(outer);
    }
    skipRemarks();
    // A C program may have sent its string's end.
    if (at < text.length() && text.charAt(at) != '\0') {
      throw damaged("text follows </" + root + ">");
    }
  }

  private Tag tag() throws JMSException {
    expect("<");
    String element = name();
    String name = null;
    String type = null;
    String nil = null;
    for (skipSpaces(); !skip(">"); skipSpaces()) {
      if (skip("/>")) {
        return new Tag(element, name, type, nil, true);
      }
      String attribute = name();
      expect("=");
      String value = quoted();
      name = attribute.equals("name") ? value : name;
      type = attribute.equals("dt") ? value : type;
      nil = attribute.equals("xsi:nil") ? value : nil;
    }
    return new Tag(element, name, type, nil, false);
  }

  private String quoted() throws JMSException {
    skipSpaces();
    String quote = text.startsWith("'", at) ? "'" : "\"";
    expect(quote);
    return unescape(through(quote));
  }

  private Object value(Tag item) throws JMSException {
    String content = item.empty() ? "" : content(item);
    if ("true".equals(item.nil()) || "1".equals(item.nil())) {
      return null;
    }
    DataType type = DataType.named(item.type());
    try {
      return type.parse(content);
    } catch (IllegalArgumentException e) {
      throw damaged("a value is not of its type, " + type.attribute);
    }
  }

  private String content(Tag item) throws JMSException {
    StringBuilder content = new StringBuilder();
    while (true) {
      content.append(unescape(through("<")));
      if (skip("![CDATA[")) {
        content.append(through("]]>"));
      } else if (skip("!--")) {
        through("-->");
      } else {
        at--;
        close(item);
        return content.toString();
      }
    }
  }

  private void close(Tag tag) throws JMSException {
    if (!skip("</") || !name().equals(tag.element())) {
      throw damaged("an element holds another, or is closed by another name");
    }
    expect(">");
  }

  private String unescape(String escaped) throws JMSException {
    StringBuilder out = new StringBuilder();
    Matcher reference = REFERENCE.matcher(escaped);
    int done = 0;
    for (int next = escaped.indexOf('&'); next >= 0; next = escaped.indexOf('&', done)) {
      if (!reference.region(next, escaped.length()).lookingAt()) {
        throw damaged("an & starts no character reference, and none of XML's five entities");
      }
      out.append(escaped, done, next).append(referent(reference));
      done = reference.end();
    }
    return out.append(escaped, done, escaped.length()).toString();
  }

  private String referent(Matcher reference) throws JMSException {
    if (reference.group(1) != null) {
      return ENTITIES.get(reference.group(1));
    }
    int c =
        reference.group(2) != null
            ? Integer.parseInt(reference.group(2))
            : Integer.parseInt(reference.group(3), 16);
    if (!Character.isValidCodePoint(c)) {
      throw damaged(reference.group() + " is no character");
    }
    return Character.toString(c);
  }

  private String name() throws JMSException {
    int start = at;
    while (at < text.length() && ENDS_NAME.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    if (at == start) {
      throw damaged("a name is expected");
    }
    if (text.charAt(start) == '!') {
      throw damaged("a document type, comment or CDATA section is not allowed");
    }
    return text.substring(start, at);
  }

  /** Returns the text up to a mark, and goes past the mark. */
  private String through(String mark) throws JMSException {
    int end = text.indexOf(mark, at);
    if (end < 0) {
      throw damaged("the body ends before " + mark);
    }
    String before = text.substring(at, end);
    at = end + mark.length();
    return before;
  }

  private void skipRemarks() throws JMSException {
    for (skipSpaces(); text.startsWith("<?", at) || text.startsWith("<!--", at); skipSpaces()) {
      through(skip("<?") ? "?>" : "-->");
    }
  }

  private void skipSpaces() {
    while (at < text.length() && SPACES.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
  }

  private boolean skip(String mark) {
    boolean found = text.startsWith(mark, at);
    at += found ? mark.length() : 0;
    return found;
  }

  private void expect(String mark) throws JMSException {
    skipSpaces();
    if (!skip(mark)) {
      throw damaged(mark + " is expected");
    }
  }

  private JMSException damaged(String why) {
    return Problem.BAD_MESSAGE.exception(
        "The message's " + root + " is damaged near character " + at + ": " + why + ".");
  }
}
