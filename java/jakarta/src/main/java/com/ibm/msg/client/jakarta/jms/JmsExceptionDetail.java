package com.ibm.msg.client.jakarta.jms;

import java.util.Iterator;

/** What an exception says beyond its message. */
public interface JmsExceptionDetail {
  /** Returns the cause, in words. */
  String getExplanation();

  /** Returns what to do about it. */
  String getUserAction();

  /** Returns the keys of the facts in the message, such as {@code INSERT_NAME}. */
  Iterator<String> getKeys();

  /** Returns the fact under a key, or null. */
  String getValue(String insertKey);
}
