package io.github.emcue.tests.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Lays out an MQRFH2 byte by byte, apart from the code that is tested. */
record Headers(ByteOrder order, Charset fields) {
  static final Headers BIG = new Headers(ByteOrder.BIG_ENDIAN, UTF_8);
  static final Headers LITTLE = new Headers(ByteOrder.LITTLE_ENDIAN, UTF_8);
  static final Headers EBCDIC = new Headers(ByteOrder.BIG_ENDIAN, Charset.forName("IBM500"));

  /** Returns the header in hexadecimal. The numbers and the format describe what follows it. */
  String rfh2(int encoding, int ccsid, String format, String... folders) {
    ByteBuffer out = ByteBuffer.allocate(4096).order(order);
    out.put("RFH ".getBytes(fields)).putInt(2).putInt(0).putInt(encoding).putInt(ccsid);
    out.put(String.format("%-8s", format).getBytes(fields)).putInt(0).putInt(1208);
    for (String folder : folders) {
      byte[] padded = (folder + " ".repeat(-folder.getBytes(UTF_8).length & 3)).getBytes(UTF_8);
      out.putInt(padded.length).put(padded);
    }
    out.putInt(8, out.position());
    return Peer.hex(Arrays.copyOf(out.array(), out.position()));
  }
}
