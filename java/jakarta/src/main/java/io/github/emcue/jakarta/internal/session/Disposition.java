package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQAT_JAVA;
import static com.ibm.mq.constants.CMQC.MQEI_UNLIMITED;
import static com.ibm.mq.constants.CMQC.MQFMT_DEAD_LETTER_HEADER;
import static com.ibm.mq.constants.CMQC.MQFMT_NONE;
import static com.ibm.mq.constants.CMQC.MQMD_VERSION_1;
import static com.ibm.mq.constants.CMQC.MQMF_NONE;
import static com.ibm.mq.constants.CMQC.MQMT_REPORT;
import static com.ibm.mq.constants.CMQC.MQRO_DISCARD_MSG;
import static com.ibm.mq.constants.CMQC.MQRO_EXCEPTION_WITH_DATA;
import static com.ibm.mq.constants.CMQC.MQRO_EXCEPTION_WITH_FULL_DATA;
import static com.ibm.mq.constants.CMQC.MQRO_NONE;
import static com.ibm.mq.constants.CMQC.MQRO_PASS_CORREL_ID;
import static com.ibm.mq.constants.CMQC.MQRO_PASS_DISCARD_AND_EXPIRY;
import static com.ibm.mq.constants.CMQC.MQRO_PASS_MSG_ID;
import static com.ibm.mq.constants.CMQC.MQ_FORMAT_LENGTH;

import com.ibm.mq.headers.MQDLH;
import io.github.emcue.internal.format.Ccsid;
import io.github.emcue.internal.format.NumericEncoding;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.Descriptors;
import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.MD;
import io.github.emcue.internal.protocol.PutCall;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Makes the messages that a poison message becomes. Each is new, since a put changes its MD. */
final class Disposition {
  private static final int REPORT_DATA_LENGTH = 100;
  private static final DateTimeFormatter PUT_TIME =
      DateTimeFormatter.ofPattern("HHmmssSS", Locale.ROOT);

  private Disposition() {}

  static PutCall unchanged(GetCall get) {
    PutCall put = new PutCall();
    put.md = Descriptors.copy(get.md);
    // Version 2 has its headers checked, which would keep a damaged message off its backout queue.
    if (put.md.msgFlags == MQMF_NONE) {
      put.md.version = MQMD_VERSION_1;
    }
    put.properties = get.properties;
    put.body = get.data;
    return put;
  }

  /** Returns the message behind an MQDLH. */
  static PutCall deadLetter(GetCall get, int reason, String queue, ConnectCall connection) {
    LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
    MQDLH header = new MQDLH();
    header.setReason(reason);
    header.setDestQName(queue);
    header.setDestQMgrName(connection.resolvedQMgrName);
    header.setEncoding(get.md.encoding);
    header.setCodedCharSetId(get.md.codedCharSetID);
    header.setFormat(FixedText.trimmed(get.md.format));
    header.setPutApplType(MQAT_JAVA);
    header.setPutApplName(connection.applName);
    header.setPutDate(DateTimeFormatter.BASIC_ISO_DATE.format(now));
    header.setPutTime(PUT_TIME.format(now));
    ByteArrayOutputStream body = new ByteArrayOutputStream(header.size() + get.data.length);
    try {
      header.write(new DataOutputStream(body), NumericEncoding.NORMAL, Ccsid.UTF8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    body.writeBytes(get.data);
    PutCall put = unchanged(get);
    put.body = body.toByteArray();
    put.md.encoding = NumericEncoding.NORMAL;
    put.md.codedCharSetID = Ccsid.UTF8;
    put.md.format = FixedText.field(MQFMT_DEAD_LETTER_HEADER, MQ_FORMAT_LENGTH);
    return put;
  }

  /** Returns the exception report that the message asks for, addressed to its reply queue. */
  static PutCall exceptionReport(GetCall get, int reason) {
    MD original = get.md;
    PutCall put = unchanged(get);
    put.od = Addressing.queue(FixedText.trimmed(original.replyToQ));
    put.od.objectQMgrName = FixedText.trimmed(original.replyToQMgr);
    if (!asks(original, MQRO_EXCEPTION_WITH_FULL_DATA)) {
      put.properties = List.of();
      int length = asks(original, MQRO_EXCEPTION_WITH_DATA) ? reportedLength(get) : 0;
      put.body = Arrays.copyOf(get.data, length);
      if (length == 0) {
        put.md.format = FixedText.field(MQFMT_NONE, MQ_FORMAT_LENGTH);
      }
    }
    MD blank = new MD();
    boolean passesExpiry = asks(original, MQRO_PASS_DISCARD_AND_EXPIRY);
    put.md.report = passesExpiry ? original.report & MQRO_DISCARD_MSG : MQRO_NONE;
    put.md.expiry = passesExpiry ? original.expiry : MQEI_UNLIMITED;
    put.md.msgType = MQMT_REPORT;
    put.md.feedback = reason;
    put.md.msgID = asks(original, MQRO_PASS_MSG_ID) ? original.msgID : blank.msgID;
    put.md.correlID = asks(original, MQRO_PASS_CORREL_ID) ? original.correlID : original.msgID;
    put.md.replyToQ = blank.replyToQ;
    put.md.replyToQMgr = blank.replyToQMgr;
    put.md.originalLength = get.data.length;
    return put;
  }

  /** A report with data has the start of it, but a header cannot be cut, so with one it has all. */
  private static int reportedLength(GetCall get) {
    boolean hasHeader = FixedText.trimmed(get.md.format).startsWith("MQH");
    return hasHeader ? get.data.length : Math.min(get.data.length, REPORT_DATA_LENGTH);
  }

  private static boolean asks(MD md, int option) {
    return (md.report & option) == option;
  }
}
