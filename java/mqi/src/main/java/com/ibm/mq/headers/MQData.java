package com.ibm.mq.headers;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A structure in a message's data. Each method returns a count of bytes. Where no encoding and
 * character set are given, they are the MQMessage's, or for another stream big-endian and UTF-8.
 */
public interface MQData {
  int read(DataInput message) throws MQDataException, IOException;

  int read(DataInput message, int encoding, int characterSet) throws MQDataException, IOException;

  int write(DataOutput message) throws IOException;

  int write(DataOutput message, int encoding, int characterSet) throws IOException;

  int size();
}
