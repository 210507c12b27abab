package com.ibm.mq.headers.internal;

import java.util.List;

/** The fixed fields of a header, with the format that announces it and the reason for damage. */
public record Layout(String type, String format, int reason, List<Slot> slots) {
  /** A field, and the first version that has it. Its initial value shows its type and length. */
  public record Slot(String name, int version, Object initial) {
    int length() {
      if (initial instanceof String text) {
        return text.length();
      } else if (initial instanceof byte[] bytes) {
        return bytes.length;
      }
      return initial instanceof Character ? 1 : 4;
    }

    String typeName() {
      if (initial instanceof Integer) {
        return "MQLONG";
      }
      return (initial instanceof byte[] ? "MQBYTE" : "MQCHAR") + (length() > 1 ? length() : "");
    }
  }

  public Layout(String type, String format, int reason, Slot... slots) {
    this(type, format, reason, List.of(slots));
  }
}
