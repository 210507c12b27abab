package com.ibm.mq.headers;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** An element of an MQRFH2 folder. It has either children, or text of the type that dt names. */
final class FolderElement implements MQRFH2.Element {
  private static final Pattern NAME = Pattern.compile("[^\\s<>&/=\"']+");
  private static final String NIL = "xsi:nil";
  private static final Map<Class<?>, String> TYPES =
      Map.of(
          Boolean.class,
          "boolean",
          Byte.class,
          "i1",
          Short.class,
          "i2",
          Integer.class,
          "i4",
          Long.class,
          "i8",
          Float.class,
          "r4",
          Double.class,
          "r8",
          Character.class,
          "char",
          byte[].class,
          "bin.hex");

  private final String name;
  private final FolderElement parent;
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<FolderElement> children = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  /** Is kept in the folder's own element. */
  private boolean changed;

  FolderElement(String name, FolderElement parent) {
    this.name = checked(name);
    this.parent = parent;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Object getValue() {
    if (!children.isEmpty() || List.of("true", "1").contains(attributes.getOrDefault(NIL, ""))) {
      return null;
    }
    try {
      return parse(attributes.getOrDefault("dt", ""), text.toString());
    } catch (IllegalArgumentException e) {
      return text.toString(); // the text is all that there is to give
    }
  }

  @Override
  public Object getValue(String child) {
    FolderElement element = getElement(child);
    return element == null ? null : element.getValue();
  }

  @Override
  public void setValue(Object value) {
    children.clear();
    text.setLength(0);
    setAttributeValue("dt", value == null ? null : TYPES.get(value.getClass()));
    setAttributeValue(NIL, value == null ? "true" : null);
    if (value instanceof byte[] bytes) {
      text.append(HexFormat.of().withUpperCase().formatHex(bytes));
    } else if (value instanceof Boolean flag) {
      text.append(flag ? '1' : '0');
    } else if (value != null) {
      text.append(value);
    }
  }

  @Override
  public void setValue(String child, Object value) {
    if (value != null) {
      getElement(child, true).setValue(value);
    } else if (children.removeIf(element -> element.name.equals(child))) {
      markChanged();
    }
  }

  @Override
  public FolderElement getElement(String child) {
    return getElement(child, false);
  }

  @Override
  public FolderElement getElement(String child, boolean create) {
    List<FolderElement> found = named(child);
    if (!found.isEmpty()) {
      return found.get(0);
    }
    return create ? addElement(child) : null;
  }

  @Override
  public FolderElement addElement(String child) {
    FolderElement element = new FolderElement(child, this);
    children.add(element);
    markChanged();
    return element;
  }

  @Override
  public FolderElement addElement(String child, Object value) {
    FolderElement element = addElement(child);
    element.setValue(value);
    return element;
  }

  @Override
  public MQRFH2.Element[] getChildren() {
    return children.toArray(new MQRFH2.Element[0]);
  }

  @Override
  public String getAttributeValue(String attribute) {
    return attributes.get(attribute);
  }

  @Override
  public void setAttributeValue(String attribute, String value) {
    attributes.compute(checked(attribute), (key, old) -> value);
    markChanged();
  }

  @Override
  public String toXML() {
    StringBuilder xml = new StringBuilder();
    appendTo(xml);
    return xml.toString();
  }

  @Override
  public String toString() {
    return toXML();
  }

  List<FolderElement> named(String child) {
    return children.stream().filter(element -> element.name.equals(child)).toList();
  }

  FolderElement parent() {
    return parent;
  }

  void append(String more) {
    text.append(more);
  }

  boolean isChanged() {
    return changed;
  }

  void markUnchanged() {
    changed = false;
  }

  private void markChanged() {
    if (parent == null) {
      changed = true;
    } else {
      parent.markChanged();
    }
  }

  private void appendTo(StringBuilder xml) {
    xml.append('<').append(name);
    attributes.forEach(
        (key, value) ->
            xml.append(" %s=\"%s\"".formatted(key, escaped(value).replace("\"", "&quot;"))));
    xml.append('>').append(children.isEmpty() ? escaped(text.toString()) : "");
    children.forEach(child -> child.appendTo(xml));
    xml.append("</").append(name).append('>');
  }

  private static Object parse(String type, String text) {
    String bare = text.strip();
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "boolean" -> bare.equals("1") || bare.equalsIgnoreCase("true");
      case "i1" -> Byte.valueOf(bare);
      case "i2" -> Short.valueOf(bare);
      case "i4" -> Integer.valueOf(bare);
      case "i8", "int" -> Long.valueOf(bare);
      case "r4" -> Float.valueOf(bare);
      case "r8" -> Double.valueOf(bare);
      case "bin.hex" -> HexFormat.of().parseHex(bare);
      case "char" -> text.length() == 1 ? (Object) text.charAt(0) : text;
      default -> text;
    };
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String checked(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("'" + name + "' cannot be a name in an MQRFH2 folder");
    }
    return name;
  }
}
