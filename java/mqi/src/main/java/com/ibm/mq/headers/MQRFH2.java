package com.ibm.mq.headers;

import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.MQRFH2Fields;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * The second rules and formatting header, which holds folders of XML. A folder is parsed only when
 * it is needed, and keeps its bytes unless it is changed. A damaged one gives an IOException.
 */
public class MQRFH2 extends MQRFH2Fields {
  /** A folder, a group or a field. A change to it changes the header. */
  public interface Element {
    String getName();

    /**
     * Returns the value in the type that its dt attribute names, or null if it is nil or a group.
     */
    Object getValue();

    /** Returns the value of the first child of that name, or null. */
    Object getValue(String name);

    void setValue(Object value);

    /** Sets the first child of that name, and adds it if need be. Null removes it. */
    void setValue(String name, Object value);

    /** Returns the first child of that name, or null. */
    Element getElement(String name);

    Element getElement(String name, boolean create);

    Element addElement(String name);

    Element addElement(String name, Object value);

    Element[] getChildren();

    String getAttributeValue(String name);

    void setAttributeValue(String name, String value);

    String toXML();
  }

  private static final int MAX_FOLDERS = 65_536;

  private final List<Folder> folders = new ArrayList<>();

  public MQRFH2() {}

  public MQRFH2(DataInput message) throws MQDataException, IOException {
    this();
    read(message);
  }

  public MQRFH2(DataInput message, int encoding, int characterSet)
      throws MQDataException, IOException {
    this();
    read(message, encoding, characterSet);
  }

  public String[] getFolderStrings() throws IOException {
    return folders.stream().map(Folder::text).toArray(String[]::new);
  }

  public void setFolderStrings(String[] texts) throws IOException {
    folders.clear();
    for (String text : texts) {
      folders.add(new Folder(text));
    }
  }

  public Element[] getFolders() throws IOException {
    Element[] elements = new Element[folders.size()];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = folders.get(i).root();
    }
    return elements;
  }

  /** Returns the first folder of that name, or null if there is none and none is to be made. */
  public Element getFolder(String name, boolean create) throws IOException {
    Folder folder = find(name, create);
    return folder == null ? null : folder.root();
  }

  /** Returns a folder's XML, or null. */
  public String getFolderContent(String name) throws IOException {
    Folder folder = find(name, false);
    return folder == null ? null : folder.text();
  }

  /** Replaces a folder's XML, which may leave out the folder's own tags. Null removes it. */
  public void setFolderContent(String name, String content) throws IOException {
    int index = folders.indexOf(find(name, false));
    if (index >= 0) {
      folders.remove(index);
    }
    if (content != null) {
      Folder folder = new Folder(content);
      folders.add(
          index >= 0 ? index : folders.size(),
          folder.isNamed(name)
              ? folder
              : new Folder("<" + name + ">" + content + "</" + name + ">"));
    }
  }

  /** Returns a field's value, or null if there is no such field. */
  public Object getFieldValue(String folder, String field) throws IOException {
    List<Object> values = getFieldValues(folder, field);
    return values.isEmpty() ? null : values.get(0);
  }

  public List<Object> getFieldValues(String folder, String field) throws IOException {
    List<Object> values = new ArrayList<>();
    for (Folder each : folders) {
      if (each.isNamed(folder)) {
        each.root().named(field).forEach(element -> values.add(element.getValue()));
      }
    }
    return values;
  }

  /** Sets a field, and adds it and its folder if need be. Null removes it. */
  public void setFieldValue(String folder, String field, Object value) throws IOException {
    Element element = getFolder(folder, value != null);
    if (element != null) {
      element.setValue(field, value);
    }
  }

  public void setFieldValues(String folder, String field, List<?> values) throws IOException {
    Element element = getFolder(folder, true);
    element.setValue(field, null);
    values.forEach(value -> element.addElement(field, value));
  }

  public String getStringFieldValue(String folder, String field) throws IOException {
    Object value = getFieldValue(folder, field);
    return value == null ? null : show(value);
  }

  public byte getByteFieldValue(String folder, String field) throws IOException {
    return Byte.parseByte(required(folder, field));
  }

  public void setByteFieldValue(String folder, String field, byte value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public short getShortFieldValue(String folder, String field) throws IOException {
    return Short.parseShort(required(folder, field));
  }

  public void setShortFieldValue(String folder, String field, short value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public int getIntFieldValue(String folder, String field) throws IOException {
    return Integer.parseInt(required(folder, field));
  }

  public void setIntFieldValue(String folder, String field, int value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public long getLongFieldValue(String folder, String field) throws IOException {
    return Long.parseLong(required(folder, field));
  }

  public void setLongFieldValue(String folder, String field, long value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public float getFloatFieldValue(String folder, String field) throws IOException {
    return Float.parseFloat(required(folder, field));
  }

  public void setFloatFieldValue(String folder, String field, float value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public double getDoubleFieldValue(String folder, String field) throws IOException {
    return Double.parseDouble(required(folder, field));
  }

  public void setDoubleFieldValue(String folder, String field, double value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public boolean getBooleanFieldValue(String folder, String field) throws IOException {
    return List.of("true", "1").contains(required(folder, field));
  }

  public void setBooleanFieldValue(String folder, String field, boolean value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public char getCharFieldValue(String folder, String field) throws IOException {
    return required(folder, field).charAt(0);
  }

  public void setCharFieldValue(String folder, String field, char value) throws IOException {
    setFieldValue(folder, field, value);
  }

  public int getNameValueLength() {
    return size() - SIZE;
  }

  /** Returns the folders, each after its length, which is big-endian. */
  public byte[] getNameValueData() {
    Output out = new Output(Representation.DEFAULT);
    try {
      encodeTail(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /** Takes what {@link #getNameValueData} gives, or the XML of one folder. */
  public void setNameValueData(byte[] data) {
    try {
      if (data.length > 0 && data[0] == '<') {
        setNameValueData(new String(data, folderCharset(Representation.DEFAULT)));
      } else {
        DataInput source = new DataInputStream(new ByteArrayInputStream(data));
        decodeTail(new Input(source, Representation.DEFAULT), data.length);
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Replaces the folders with one. */
  public void setNameValueData(String folder) {
    folders.clear();
    folders.add(new Folder(folder));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(super.toString());
    folders.forEach(folder -> text.append("\n\tNameValueData: ").append(folder.text()));
    return text.toString();
  }

  @Override
  protected void decodeTail(Input in, int length) throws IOException {
    folders.clear();
    for (int left = length; left > 0; ) {
      int size = left < 4 ? -1 : in.int32();
      if (size < 0 || size > left - 4) {
        throw damaged("a folder's length does not fit its StrucLength");
      }
      if (folders.size() == MAX_FOLDERS) {
        throw damaged("it has more than " + MAX_FOLDERS + " folders");
      }
      folders.add(new Folder(in.bytes(size), folderCharset(in.representation())));
      left -= 4 + size;
    }
  }

  @Override
  protected void encodeTail(Output out) throws IOException {
    for (Folder folder : folders) {
      folder.encode(out, folderCharset(out.representation()));
    }
  }

  private Charset folderCharset(Representation representation) throws IOException {
    return new Representation(representation.encoding(), getNameValueCCSID()).charset();
  }

  private Folder find(String name, boolean create) {
    Folder found = folders.stream().filter(folder -> folder.isNamed(name)).findFirst().orElse(null);
    if (found == null && create) {
      found = new Folder(new FolderElement(name, null).toXML());
      folders.add(found);
    }
    return found;
  }

  private String required(String folder, String field) throws IOException {
    String text = getStringFieldValue(folder, field);
    if (text == null) {
      throw new NoSuchElementException("the MQRFH2 has no value for " + folder + "." + field);
    }
    return text;
  }
}
