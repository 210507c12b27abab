package com.ibm.mq.headers.internal;

import com.ibm.mq.headers.internal.Layout.Slot;
import io.github.emcue.internal.format.Ccsid;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A header that starts with the fields of a layout. Texts are always padded to their length. The
 * tail is whatever follows those fields, and StrucLength is never stored, but worked out from it.
 */
public abstract class FixedHeader extends Header {
  private static final String STRUC_LENGTH = "StrucLength";

  private final Layout layout;
  private final Map<String, Object> values = new HashMap<>();
  private byte[] tail = new byte[0];

  protected FixedHeader(Layout layout) {
    this.layout = layout;
    reset();
  }

  @Override
  public String type() {
    return layout.type();
  }

  /** Returns the format that announces this header. */
  public String format() {
    return layout.format();
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    layout.slots().stream().filter(this::isPresent).forEach(slot -> fields.add(new View(slot)));
    return fields;
  }

  @Override
  public Object getValue(String name) {
    return new View(slot(name)).getValue();
  }

  @Override
  public void setValue(String name, Object value) {
    new View(slot(name)).setValue(value);
  }

  /** Reads the tail, whose length is 0 for a header that has no StrucLength. */
  protected void decodeTail(Input in, int length) throws IOException {
    tail = in.bytes(length);
  }

  /** Writes the tail. This one holds bytes of unknown meaning, which cannot be converted. */
  protected void encodeTail(Output out) throws IOException {
    Representation own = new Representation(encoding(), characterSet());
    if (tail.length > 0 && !own.equals(out.representation())) {
      throw new IOException("this " + type() + " can only be written as it was read, in " + own);
    }
    out.bytes(tail);
  }

  protected final DamagedException damaged(String why) {
    return new DamagedException(layout.reason(), "the data is not a valid " + type() + ": " + why);
  }

  protected final int fixedLength() {
    return layout.slots().stream().filter(this::isPresent).mapToInt(Slot::length).sum();
  }

  @Override
  protected void decode(Input in) throws IOException {
    Charset charset = fieldCharset(in.representation());
    reset();
    for (Slot slot : layout.slots()) {
      if (isPresent(slot)) {
        Object value = decodeField(slot, in, charset);
        if (!isKnown(slot, value)) {
          throw damaged("its " + slot.name() + " is wrong");
        }
        values.put(slot.name(), value);
      }
    }
    int length = (int) values.getOrDefault(STRUC_LENGTH, fixedLength());
    if (length < fixedLength()) {
      throw damaged("its StrucLength is " + length);
    }
    decodeTail(in, length - fixedLength());
  }

  @Override
  protected void encode(Output out) throws IOException {
    Charset charset = fieldCharset(out.representation());
    Output rest = new Output(out.representation());
    encodeTail(rest);
    byte[] restBytes = rest.toByteArray();
    for (Slot slot : layout.slots()) {
      Object value = values.get(slot.name());
      if (!isPresent(slot)) {
        break;
      } else if (slot.name().equals(STRUC_LENGTH)) {
        out.int32(fixedLength() + restBytes.length);
      } else if (value instanceof Integer number) {
        out.int32(number);
      } else if (value instanceof byte[] bytes) {
        out.bytes(bytes);
      } else {
        out.text(value.toString(), slot.length(), charset);
      }
    }
    out.bytes(restBytes);
  }

  private void reset() {
    layout.slots().forEach(slot -> values.put(slot.name(), slot.initial()));
  }

  private boolean isPresent(Slot slot) {
    return slot.version() == 1 || (int) values.get("Version") >= slot.version();
  }

  /** The version tells an MQRFH from an MQRFH2, since they share their StrucId. */
  private boolean isKnown(Slot slot, Object value) {
    int newest = layout.slots().get(layout.slots().size() - 1).version();
    if (slot.name().equals("Version") && newest > 1) {
      return (int) value >= 1 && (int) value <= newest;
    }
    return !List.of("StrucId", "Version").contains(slot.name()) || slot.initial().equals(value);
  }

  private static Object decodeField(Slot slot, Input in, Charset charset) throws IOException {
    if (slot.initial() instanceof Integer) {
      return in.int32();
    }
    byte[] bytes = in.bytes(slot.length());
    if (slot.initial() instanceof byte[]) {
      return bytes;
    }
    String text = fit(new String(bytes, charset), slot.length());
    return slot.initial() instanceof Character ? (Object) text.charAt(0) : text;
  }

  /** A field of four bytes cannot hold four characters of UTF-16. */
  private static Charset fieldCharset(Representation representation) throws IOException {
    return Ccsid.isUtf16(representation.ccsid())
        ? StandardCharsets.UTF_8
        : representation.charset();
  }

  /** Returns text, which ends at a zero, cut or padded with blanks. */
  private static String fit(String text, int length) {
    int zero = text.indexOf('\0');
    return ((zero < 0 ? text : text.substring(0, zero)) + " ".repeat(length)).substring(0, length);
  }

  private Slot slot(String name) {
    return layout.slots().stream()
        .filter(slot -> slot.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(type() + " has no field " + name));
  }

  private final class View implements Field {
    private final Slot slot;

    View(Slot slot) {
      this.slot = slot;
    }

    @Override
    public String getName() {
      return slot.name();
    }

    @Override
    public String getType() {
      return slot.typeName();
    }

    @Override
    public Object getValue() {
      Object value = slot.name().equals(STRUC_LENGTH) ? size() : values.get(slot.name());
      return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    @Override
    public void setValue(Object value) {
      Object initial = slot.initial();
      if (value != null && value.getClass() != initial.getClass()) {
        throw new IllegalArgumentException("the type of " + getName() + " is " + getType());
      }
      Object fitted = value == null ? initial : value;
      if (fitted instanceof String text) {
        fitted = fit(text, slot.length());
      } else if (fitted instanceof byte[] bytes) {
        fitted = Arrays.copyOf(bytes, slot.length());
      }
      values.put(slot.name(), fitted);
    }
  }
}
