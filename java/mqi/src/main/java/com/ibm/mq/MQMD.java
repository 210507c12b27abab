package com.ibm.mq;

import static io.github.emcue.internal.mqi.DescriptorText.field;
import static io.github.emcue.internal.mqi.DescriptorText.padded;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.format.Ccsid;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.MD;
import java.nio.charset.CodingErrorAction;
import java.util.GregorianCalendar;
import java.util.Locale;

/** A message descriptor. After a put or a get, its texts are padded with blanks, as in C. */
public class MQMD {
  private static final String UNMAPPABLE = "com.ibm.mq.cfg.jmqi.UnmappableCharacter";

  public int report = CMQC.MQRO_NONE;
  public int messageType = CMQC.MQMT_DATAGRAM;
  public int expiry = CMQC.MQEI_UNLIMITED;
  public int feedback = CMQC.MQFB_NONE;
  public int encoding = CMQC.MQENC_NATIVE;

  /** The CCSID of the message's text. The default stands for UTF-8. */
  public int characterSet = CMQC.MQCCSI_Q_MGR;

  public String format = CMQC.MQFMT_NONE;
  public int priority = CMQC.MQPRI_PRIORITY_AS_Q_DEF;
  public int persistence = CMQC.MQPER_PERSISTENCE_AS_Q_DEF;
  public byte[] messageId = new byte[CMQC.MQ_MSG_ID_LENGTH];
  public byte[] correlationId = new byte[CMQC.MQ_CORREL_ID_LENGTH];
  public int backoutCount;
  public String replyToQueueName = "";
  public String replyToQueueManagerName = "";
  public String userId = "";
  public byte[] accountingToken = new byte[CMQC.MQ_ACCOUNTING_TOKEN_LENGTH];
  public String applicationIdData = "";
  public int putApplicationType = CMQC.MQAT_NO_CONTEXT;
  public String putApplicationName = "";

  /** It is null if the message has no time. */
  public GregorianCalendar putDateTime;

  public String applicationOriginData = "";
  public byte[] groupId = new byte[CMQC.MQ_GROUP_ID_LENGTH];
  public int messageSequenceNumber = 1;
  public int offset;
  public int messageFlags = CMQC.MQMF_NONE;
  public int originalLength = CMQC.MQOL_UNDEFINED;

  /** What to do with text that the character set cannot hold, or with bytes that are not text. */
  public CodingErrorAction unmappableAction = defaultAction();

  public byte[] unMappableReplacement = {
    Integer.getInteger(UNMAPPABLE + "Replacement", '?').byteValue()
  };

  private int version = CMQC.MQMD_VERSION_2;

  public MQMD() {}

  public int getVersion() {
    return version;
  }

  public void setVersion(int version) throws MQException {
    if (version != CMQC.MQMD_VERSION_1 && version != CMQC.MQMD_VERSION_2) {
      throw MQExceptions.failure(CMQC.MQRC_MD_ERROR, "an MQMD's version is 1 or 2", this);
    }
    this.version = version;
  }

  /** Returns the CCSID in which this client writes the message's text. */
  final int textCcsid() {
    return characterSet == CMQC.MQCCSI_Q_MGR ? Ccsid.UTF8 : characterSet;
  }

  final MD toWire() {
    MD md = new MD();
    md.version = version;
    md.report = report;
    md.msgType = messageType;
    md.expiry = expiry;
    md.feedback = feedback;
    md.encoding = encoding;
    md.codedCharSetID = textCcsid();
    md.format = field(format, md.format);
    md.priority = priority;
    md.persistence = persistence;
    md.msgID = field(messageId, md.msgID);
    md.correlID = field(correlationId, md.correlID);
    md.backoutCount = backoutCount;
    md.replyToQ = field(replyToQueueName, md.replyToQ);
    md.replyToQMgr = field(replyToQueueManagerName, md.replyToQMgr);
    md.userIdentifier = field(userId, md.userIdentifier);
    md.accountingToken = field(accountingToken, md.accountingToken);
    md.applIdentityData = field(applicationIdData, md.applIdentityData);
    md.putApplType = putApplicationType;
    md.putApplName = field(putApplicationName, md.putApplName);
    md.putDate = field(DescriptorText.date(putDateTime), md.putDate);
    md.putTime = field(DescriptorText.time(putDateTime), md.putTime);
    md.applOriginData = field(applicationOriginData, md.applOriginData);
    if (version >= CMQC.MQMD_VERSION_2) {
      md.groupID = field(groupId, md.groupID);
      md.msgSeqNumber = messageSequenceNumber;
      md.offset = offset;
      md.msgFlags = messageFlags;
      md.originalLength = originalLength;
    }
    return md;
  }

  final void fromWire(MD md) {
    report = md.report;
    messageType = md.msgType;
    expiry = md.expiry;
    feedback = md.feedback;
    encoding = md.encoding;
    characterSet = md.codedCharSetID;
    format = padded(md.format);
    priority = md.priority;
    persistence = md.persistence;
    messageId = md.msgID;
    correlationId = md.correlID;
    backoutCount = md.backoutCount;
    replyToQueueName = padded(md.replyToQ);
    replyToQueueManagerName = padded(md.replyToQMgr);
    userId = padded(md.userIdentifier);
    accountingToken = md.accountingToken;
    applicationIdData = padded(md.applIdentityData);
    putApplicationType = md.putApplType;
    putApplicationName = padded(md.putApplName);
    putDateTime = DescriptorText.calendar(padded(md.putDate), padded(md.putTime));
    applicationOriginData = padded(md.applOriginData);
    if (version >= CMQC.MQMD_VERSION_2) {
      groupId = md.groupID;
      messageSequenceNumber = md.msgSeqNumber;
      offset = md.offset;
      messageFlags = md.msgFlags;
      originalLength = md.originalLength;
    }
  }

  private static CodingErrorAction defaultAction() {
    return switch (System.getProperty(UNMAPPABLE + "Action", "").toUpperCase(Locale.ROOT)) {
      case "REPLACE" -> CodingErrorAction.REPLACE;
      case "IGNORE" -> CodingErrorAction.IGNORE;
      default -> CodingErrorAction.REPORT;
    };
  }
}
