package io.github.emcue.internal.link;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The first bytes each way, which show that both ends are emcue and share a version. */
final class Greeting {
  private static final byte[] MAGIC = "EMCUE\r\n\0".getBytes(US_ASCII);
  private static final short VERSION = 1;
  private static final int LENGTH = MAGIC.length + 2 * Short.BYTES;

  private Greeting() {}

  static void exchange(FrameWriter writer, FrameReader reader) throws IOException {
    ByteBuffer ours = ByteBuffer.allocate(LENGTH).order(LITTLE_ENDIAN);
    writer.send(ours.put(MAGIC).putShort(VERSION).putShort(VERSION).flip());
    ByteBuffer theirs = reader.take(LENGTH).order(LITTLE_ENDIAN);
    if (!theirs.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
      throw new ProtocolException(
          "it speaks another protocol; check the port, and note that emcue's client cannot"
              + " connect to IBM MQ");
    }
    int oldest = Short.toUnsignedInt(theirs.getShort(MAGIC.length));
    int newest = Short.toUnsignedInt(theirs.getShort(MAGIC.length + Short.BYTES));
    if (VERSION < oldest || VERSION > newest) {
      throw new ProtocolException(
          "it speaks versions %d to %d of the protocol, and this client speaks %d; upgrade the older"
              .formatted(oldest, newest, VERSION));
    }
  }
}
