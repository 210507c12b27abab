package com.ibm.mq.headers;

import java.util.List;

/** A header, whose fields have the names that they have in C. */
public interface MQHeader extends MQData {
  /** One field of a header. A change to it changes the header. */
  interface Field {
    String getName();

    /** Returns the name of its type in C, such as MQLONG. */
    String getType();

    Object getValue();

    void setValue(Object value);
  }

  /** Returns the structure's name, such as MQDLH. */
  String type();

  List<Field> fields();

  Object getValue(String name);

  void setValue(String name, Object value);
}
