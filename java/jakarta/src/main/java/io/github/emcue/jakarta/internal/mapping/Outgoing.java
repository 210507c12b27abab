package io.github.emcue.jakarta.internal.mapping;

import com.ibm.jakarta.jms.JMSMessage;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import io.github.emcue.internal.format.Ccsid;
import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.MD;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.jakarta.internal.destination.Destinations;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Body;
import io.github.emcue.jakarta.internal.message.Conversions;
import io.github.emcue.jakarta.internal.message.Ids;
import io.github.emcue.jakarta.internal.message.Messages;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;

/** One send: the put that a message becomes, and what the message learns from it. */
public final class Outgoing {
  private static final long MILLISECONDS_IN_TENTH = 100;

  private final PutCall put = new PutCall();
  private final MD md = put.md;
  private final Message original;
  private final JMSMessage message;
  private final Map<String, Object> properties;
  private final MQDestination destination;
  private final boolean hasHeader;

  private final long timestamp;
  private final long deliveryTime;
  private final long timeToLive;
  private final long expiration;
  private final int deliveryMode;
  private final int priority;

  Outgoing(
      Message original, MQDestination destination, SendOptions options, boolean standardMapNames)
      throws JMSException {
    if (original == null) {
      throw Problem.BAD_MESSAGE.exception("The message to send is null.");
    }
    this.original = original;
    this.destination = destination;
    message = original instanceof JMSMessage own ? own : Foreign.copy(original);
    properties = Messages.properties(message);
    hasHeader = hasHeader(destination);

    long now = System.currentTimeMillis();
    timestamp = options.disableMessageTimestamp() ? 0 : now;
    deliveryTime = after(now, options.deliveryDelay());
    timeToLive =
        destination.getExpiry() == WMQConstants.WMQ_EXP_APP
            ? options.timeToLive()
            : destination.getExpiry();
    expiration = timeToLive > 0 ? after(now, timeToLive) : 0;
    deliveryMode =
        switch (destination.getPersistence()) {
          case WMQConstants.WMQ_PER_NON -> DeliveryMode.NON_PERSISTENT;
          case WMQConstants.WMQ_PER_PER -> DeliveryMode.PERSISTENT;
          default -> options.deliveryMode();
        };
    priority = destination.getPriority() >= 0 ? destination.getPriority() : options.priority();

    Body body = Messages.body(message);
    put.delay = options.deliveryDelay();
    fillDescriptor(body);
    fillOptions();
    encode(body, standardMapNames);
    if (hasHeader) {
      fillFolders(body);
    }
  }

  /** Returns the call. The caller gives it a handle or an OD, and adds to its options. */
  public PutCall put() {
    return put;
  }

  /** Sets the fields and properties that a send does, once the put has succeeded. */
  public void sent() throws JMSException {
    original.setJMSDestination(destination);
    original.setJMSDeliveryMode(deliveryMode);
    original.setJMSPriority(priority);
    original.setJMSTimestamp(timestamp);
    original.setJMSDeliveryTime(deliveryTime);
    original.setJMSExpiration(expiration);
    original.setJMSMessageID(Ids.text(put.md.msgID));
    // A one-way put has no reply to give the context.
    if (!Ids.isNone(put.md.putDate)) {
      IbmProperties.addContext(put.md, properties);
    }
    if (destination.getMQMDReadEnabled()) {
      DescriptorProperties.read(put.md, properties);
    }
  }

  private static boolean hasHeader(MQDestination destination) throws JMSException {
    int style = destination.getMessageBodyStyle();
    return style == WMQConstants.WMQ_MESSAGE_BODY_UNSPECIFIED
        ? destination.getTargetClient() == WMQConstants.WMQ_CLIENT_JMS_COMPLIANT
        : style == WMQConstants.WMQ_MESSAGE_BODY_JMS;
  }

  private static long after(long time, long span) {
    return time + Math.min(span, Long.MAX_VALUE - time);
  }

  private void fillDescriptor(Body body) throws JMSException {
    md.version = CMQC.MQMD_VERSION_2;
    md.persistence =
        deliveryMode == DeliveryMode.PERSISTENT ? CMQC.MQPER_PERSISTENT : CMQC.MQPER_NOT_PERSISTENT;
    if (destination.getPersistence() == WMQConstants.WMQ_PER_QDEF) {
      md.persistence = CMQC.MQPER_PERSISTENCE_AS_Q_DEF;
    }
    md.priority =
        destination.getPriority() == WMQConstants.WMQ_PRI_QDEF
            ? CMQC.MQPRI_PRIORITY_AS_Q_DEF
            : priority;
    // It is rounded up, so that no message expires early.
    long tenths = (timeToLive - 1) / MILLISECONDS_IN_TENTH + 1;
    md.expiry = timeToLive > 0 && tenths <= Integer.MAX_VALUE ? (int) tenths : CMQC.MQEI_UNLIMITED;
    if (message.getJMSCorrelationID() != null) {
      md.correlID = fitted(message.getJMSCorrelationID());
    }
    if (replyTo() instanceof MQQueue queue) {
      md.replyToQ = FixedText.field(queue.getBaseQueueName(), md.replyToQ.length);
      md.replyToQMgr = FixedText.field(queue.getBaseQueueManagerName(), md.replyToQMgr.length);
      md.msgType = CMQC.MQMT_REQUEST;
    }
    md.msgType = IbmProperties.intOr(properties, WMQConstants.JMS_IBM_MSGTYPE, md.msgType);
    md.feedback = IbmProperties.intOr(properties, WMQConstants.JMS_IBM_FEEDBACK, md.feedback);
    md.report = IbmProperties.report(properties);
    if (!(destination instanceof Topic)) {
      fillGroup();
    }
    describe(body);
    if (destination.getMQMDWriteEnabled()) {
      byte[] format = md.format;
      DescriptorProperties.write(properties, md);
      // A message that is sent on still names the MQRFH2 that it came with.
      if (IbmProperties.padded(md.format).equals(CMQC.MQFMT_RF_HEADER_2)
          && (hasHeader || !body.domain().equals(Body.Bytes.DOMAIN))) {
        md.format = format;
      }
    }
    if (md.codedCharSetID == CMQC.MQCCSI_Q_MGR) {
      md.codedCharSetID = Ccsid.UTF8;
    }
  }

  private MQDestination replyTo() throws JMSException {
    return message.getJMSReplyTo() == null ? null : Destinations.of(message.getJMSReplyTo());
  }

  private static byte[] fitted(String id) {
    return Arrays.copyOf(Ids.bytes(id), CMQC.MQ_CORREL_ID_LENGTH);
  }

  private void fillGroup() throws JMSException {
    String group = text(WMQConstants.JMSX_GROUPID);
    if (group != null) {
      md.groupID = fitted(group);
      md.msgFlags |= CMQC.MQMF_MSG_IN_GROUP;
    }
    md.msgSeqNumber = IbmProperties.intOr(properties, WMQConstants.JMSX_GROUPSEQ, md.msgSeqNumber);
    if (Conversions.toBoolean(properties.get(WMQConstants.JMS_IBM_LAST_MSG_IN_GROUP))) {
      md.msgFlags |= CMQC.MQMF_LAST_MSG_IN_GROUP;
    }
  }

  private void describe(Body body) throws JMSException {
    String format = text(WMQConstants.JMS_IBM_FORMAT);
    if (format == null) {
      format =
          switch (body.domain()) {
            case Body.Text.DOMAIN, Body.Entries.DOMAIN, Body.Items.DOMAIN -> CMQC.MQFMT_STRING;
            default -> CMQC.MQFMT_NONE;
          };
    }
    md.format = FixedText.field(format, CMQC.MQ_FORMAT_LENGTH);
    int encoding =
        body instanceof Body.Bytes received ? received.encoding() : destination.getEncoding();
    md.encoding = IbmProperties.intOr(properties, WMQConstants.JMS_IBM_ENCODING, encoding);
    Object characterSet = properties.get(WMQConstants.JMS_IBM_CHARACTER_SET);
    md.codedCharSetID =
        characterSet == null ? destination.getCCSID() : TextCodec.ccsid(characterSet);
  }

  private void fillOptions() throws JMSException {
    put.pmo.options =
        switch (destination.getMQMDMessageContext()) {
          case WMQConstants.WMQ_MDCTX_SET_ALL_CONTEXT -> CMQC.MQPMO_SET_ALL_CONTEXT;
          case WMQConstants.WMQ_MDCTX_SET_IDENTITY_CONTEXT -> CMQC.MQPMO_SET_IDENTITY_CONTEXT;
          default -> CMQC.MQPMO_NONE;
        };
    if (Ids.isNone(md.msgID)) {
      put.pmo.options |= CMQC.MQPMO_NEW_MSG_ID;
    }
    if (destination instanceof Topic
        && IbmProperties.intOr(properties, WMQConstants.JMS_IBM_RETAIN, 0)
            == WMQConstants.RETAIN_PUBLICATION) {
      put.pmo.options |= CMQC.MQPMO_RETAIN;
    }
  }

  private void encode(Body body, boolean standardMapNames) throws JMSException {
    if (body instanceof Body.Text text && text.text() != null) {
      put.body = codec().encode(text.text());
    } else if (body instanceof Body.WrittenBytes bytes) {
      try {
        put.body = bytes.writer().encoded(md.encoding);
      } catch (ArithmeticException e) {
        throw Problem.BAD_CONVERSION.exception(e.getMessage() + ".", e);
      }
    } else if (body instanceof Body.Bytes bytes) {
      put.body = bytes.data();
    } else if (body instanceof Body.Serialized object) {
      put.body = object.data();
    } else if (body instanceof Body.Entries map) {
      TextCodec codec = codec();
      put.body = codec.encode(new ItemWriter(codec.charset()).map(map.entries(), standardMapNames));
    } else if (body instanceof Body.Items stream) {
      TextCodec codec = codec();
      put.body = codec.encode(new ItemWriter(codec.charset()).stream(stream.items()));
    } else if (body instanceof Body.UnreadableText text) {
      put.body = text.data();
      md.codedCharSetID = text.ccsid();
      md.encoding = text.encoding();
    }
  }

  private TextCodec codec() throws JMSException {
    return TextCodec.of(md.codedCharSetID, md.encoding, properties, destination);
  }

  // The order here is that of the folders, and of their elements.
  private void fillFolders(Body body) throws JMSException {
    put.properties = new ArrayList<>();
    TypeUri type = TypeUri.of(message.getJMSType(), body.domain());
    add(Folders.DOMAIN, type.domain());
    add(Folders.SET, type.set());
    add(Folders.TYPE, type.type());
    add(Folders.FORMAT, type.format());
    if (body instanceof Body.Text text && text.text() == null) {
      put.properties.add(Folders.property(Folders.NULL_BODY, null));
    }

    MQDestination replyTo = replyTo();
    add(Folders.DESTINATION, destination.toURI());
    add(Folders.REPLY_TO, replyTo == null ? null : replyTo.toURI());
    add(Folders.TIMESTAMP, timestamp);
    add(Folders.EXPIRATION, expiration == 0 ? null : expiration);
    add(Folders.CORRELATION_ID, idForFolder(message.getJMSCorrelationID()));
    add(
        Folders.DELIVERY_MODE,
        md.persistence == CMQC.MQPER_PERSISTENCE_AS_Q_DEF ? null : deliveryMode);
    add(
        Folders.PRIORITY,
        md.priority < 0 || priority == Message.DEFAULT_PRIORITY ? null : priority);
    String group = text(WMQConstants.JMSX_GROUPID);
    add(Folders.GROUP_ID, idForFolder(group));
    Object sequence = properties.get(WMQConstants.JMSX_GROUPSEQ);
    if (sequence != null && (group == null || destination instanceof Topic)) {
      add(Folders.GROUP_SEQUENCE, IbmProperties.toInt(WMQConstants.JMSX_GROUPSEQ, sequence));
    }
    add(Folders.DELIVERY_TIME, deliveryTime == timestamp ? null : deliveryTime);

    properties.forEach(
        (name, value) -> {
          // A publication has no flags to say that it is the last.
          if (!IbmProperties.includes(name)
              || (destination instanceof Topic
                  && name.equals(WMQConstants.JMS_IBM_LAST_MSG_IN_GROUP))) {
            put.properties.add(Folders.property(Folders.fullName(name), value));
          }
        });
  }

  /** Returns an id unless the MQMD carries it whole. That of a subscriber's copy does not. */
  private String idForFolder(String id) {
    boolean inDescriptor =
        id != null
            && !(destination instanceof Topic)
            && Ids.isHex(id)
            && Ids.bytes(id).length <= CMQC.MQ_CORREL_ID_LENGTH;
    return inDescriptor ? null : id;
  }

  private void add(String fullName, Object value) {
    if (value != null) {
      put.properties.add(Folders.property(fullName, value));
    }
  }

  private String text(String property) throws JMSException {
    return Conversions.toText(properties.get(property));
  }
}
