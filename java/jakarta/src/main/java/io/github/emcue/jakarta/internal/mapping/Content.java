package io.github.emcue.jakarta.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.format.Ccsid;
import io.github.emcue.internal.format.NumericEncoding;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.io.UnsupportedEncodingException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A received message's data from an offset on, and its description.
 *
 * <p>The queue manager has taken every folder of properties that it could read, and any MQRFH2 that
 * this left empty. So a header that remains has other folders, which JMS skips, or is damaged.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Content(String format, int encoding, int ccsid, byte[] data, int offset) {
  private static final int MAX_HEADERS = 64;
  private static final int EBCDIC = 37;
  private static final int LONGEST_TAG = 1024;
  private static final Pattern FOLDER =
      Pattern.compile("[ \\t\\r\\n]*+(?:\\x00|\\z|<([^\\s/>]++)([^>]*+))");

  // Where an MQRFH2's fields are.
  private static final int VERSION = 4;
  private static final int STRUC_LENGTH = 8;
  private static final int ENCODING = 12;
  private static final int CODED_CHAR_SET_ID = 16;
  private static final int FORMAT = 20;
  private static final int NAME_VALUE_CCSID = 32;

  /** Returns all of a reply's data. */
  static Content of(GetCall reply) {
    return new Content(
        IbmProperties.padded(reply.md.format),
        reply.md.encoding,
        reply.md.codedCharSetID,
        reply.data,
        0);
  }

  byte[] bytes() {
    return offset == 0 ? data : Arrays.copyOfRange(data, offset, data.length);
  }

  /** Returns what follows the MQRFH2 headers at the start. */
  Content afterHeaders() throws JMSException {
    Content content = this;
    for (int count = 0; content.format.equals(CMQC.MQFMT_RF_HEADER_2); count++) {
      if (count == MAX_HEADERS) {
        throw damaged("there are more than " + MAX_HEADERS + " of them");
      }
      try {
        content = content.next();
      } catch (UnsupportedEncodingException e) {
        throw damaged(e.getMessage());
      }
    }
    return content;
  }

  private Content next() throws JMSException, UnsupportedEncodingException {
    ByteBuffer header = ByteBuffer.wrap(data, offset, data.length - offset).slice();
    header.order(NumericEncoding.integerOrder(encoding));
    if (header.limit() < CMQC.MQRFH_STRUC_LENGTH_FIXED_2) {
      throw damaged("the data is too short to hold one");
    }
    // These characters are the same in every EBCDIC page.
    Charset fields = header.get(0) == 'R' ? UTF_8 : Ccsid.charset(EBCDIC, encoding);
    int length = header.getInt(STRUC_LENGTH);
    if (!new String(data, offset, VERSION, fields).equals(CMQC.MQRFH_STRUC_ID)
        || header.getInt(VERSION) != CMQC.MQRFH_VERSION_2
        || length < CMQC.MQRFH_STRUC_LENGTH_FIXED_2
        || length > header.limit()) {
      throw damaged("its StrucId, Version or StrucLength is wrong, or the MQMD's Encoding is");
    }
    checkFolders(header.limit(length).position(CMQC.MQRFH_STRUC_LENGTH_FIXED_2));
    int next = header.getInt(CODED_CHAR_SET_ID);
    return new Content(
        IbmProperties.padded(
            new String(data, offset + FORMAT, CMQC.MQ_FORMAT_LENGTH, fields).getBytes(UTF_8)),
        header.getInt(ENCODING),
        next == CMQC.MQCCSI_INHERIT || next == CMQC.MQCCSI_DEFAULT ? ccsid : next,
        data,
        offset + length);
  }

  private void checkFolders(ByteBuffer header) throws JMSException, UnsupportedEncodingException {
    int folderCcsid = header.getInt(NAME_VALUE_CCSID);
    Charset charset = Ccsid.isUtf16(folderCcsid) ? Ccsid.charset(folderCcsid, encoding) : UTF_8;
    while (header.hasRemaining()) {
      int length = header.remaining() < Integer.BYTES ? -1 : header.getInt();
      if (length < 0 || length > header.remaining()) {
        throw damaged("its NameValueLength fields do not add up to its StrucLength");
      }
      Matcher folder =
          FOLDER.matcher(
              new String(data, offset + header.position(), Math.min(length, LONGEST_TAG), charset));
      if (!folder.lookingAt()) {
        throw damaged("a folder does not start with an element");
      }
      String name = folder.group(1);
      if (name != null
          && (Folders.holdsProperties(name)
              || folder.group(2).matches(".*content=.properties.*"))) {
        throw damaged(
            "folder "
                + name
                + " is not well formed, has a value that is not of its type, or is too big");
      }
      header.position(header.position() + length);
    }
  }

  private static JMSException damaged(String why) {
    return Problem.BAD_MESSAGE.exception("The message's MQRFH2 header is damaged: " + why + ".");
  }
}
