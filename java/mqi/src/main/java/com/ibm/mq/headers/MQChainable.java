package com.ibm.mq.headers;

/** A header that describes what follows it. */
public interface MQChainable {
  int nextEncoding();

  void nextEncoding(int value);

  int nextCharacterSet();

  void nextCharacterSet(int value);

  String nextFormat();

  void nextFormat(String value);

  /** Returns the format that announces this header. */
  String format();
}
