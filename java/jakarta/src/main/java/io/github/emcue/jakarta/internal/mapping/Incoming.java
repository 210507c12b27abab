package io.github.emcue.jakarta.internal.mapping;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.ibm.jakarta.jms.JMSBytesMessage;
import com.ibm.jakarta.jms.JMSMapMessage;
import com.ibm.jakarta.jms.JMSMessage;
import com.ibm.jakarta.jms.JMSObjectMessage;
import com.ibm.jakarta.jms.JMSStreamMessage;
import com.ibm.jakarta.jms.JMSTextMessage;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQTopic;
import com.ibm.msg.client.jakarta.jms.JmsExceptionDetail;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.MD;
import io.github.emcue.internal.protocol.Property;
import io.github.emcue.jakarta.internal.destination.Destinations;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Acknowledger;
import io.github.emcue.jakarta.internal.message.Body;
import io.github.emcue.jakarta.internal.message.Ids;
import io.github.emcue.jakarta.internal.message.Messages;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns a get's reply into a message. A header field that makes no sense counts as absent. */
final class Incoming {
  private static final int HIGHEST_PRIORITY = 9;
  private static final DateTimeFormatter PUT_TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd HHmmssSS", Locale.ROOT);

  /** The headers that go in front of an MQRFH2. Such a message is not the one that JMS sent. */
  private static final Set<String> WRAPPERS =
      Set.of(
          CMQC.MQFMT_DEAD_LETTER_HEADER,
          CMQC.MQFMT_XMIT_Q_HEADER,
          CMQC.MQFMT_MD_EXTENSION,
          CMQC.MQFMT_DIST_HEADER,
          CMQC.MQFMT_RF_HEADER_1);

  private final MD md;
  private final Content whole;
  private final MQDestination from;
  private final ReplyTo replyTo;

  /** Every property, by its full name. */
  private final Map<String, Object> folders = new LinkedHashMap<>();

  Incoming(GetCall reply, MQDestination from, ReplyTo replyTo) {
    this.md = reply.md;
    this.whole = Content.of(reply);
    this.from = from;
    this.replyTo = replyTo;
    for (Property property : reply.properties) {
      folders.putIfAbsent(property.name, Folders.value(property));
    }
  }

  JMSMessage decoded(Acknowledger acknowledger) throws JMSException {
    Content content = whole.afterHeaders();
    return message(content, body(content), acknowledger);
  }

  JMSMessage asBytes(Acknowledger acknowledger) throws JMSException {
    return message(whole, new Body.Bytes(whole.bytes(), whole.encoding()), acknowledger);
  }

  private Body body(Content content) throws JMSException {
    String domain =
        WRAPPERS.contains(content.format())
            ? ""
            : Objects.toString(folders.get(Folders.DOMAIN), "");
    return switch (domain) {
      case Body.Text.DOMAIN -> text(content);
      case Body.Entries.DOMAIN -> new Body.Entries(ItemReader.map(markup(content)));
      case Body.Items.DOMAIN -> new Body.Items(ItemReader.stream(markup(content)));
      case Body.Serialized.DOMAIN -> new Body.Serialized(content.bytes());
      case Body.Bytes.DOMAIN -> new Body.Bytes(content.bytes(), content.encoding());
      default -> {
        // Data is never dropped, even if the sender said that there is none.
        if (domain.equals(Body.None.DOMAIN) && content.offset() == content.data().length) {
          yield new Body.None();
        }
        yield content.format().equals(CMQC.MQFMT_STRING)
            ? text(content)
            : new Body.Bytes(content.bytes(), content.encoding());
      }
    };
  }

  private Body text(Content content) {
    if (folders.containsKey(Folders.NULL_BODY) && content.offset() == content.data().length) {
      return new Body.Text(null);
    }
    try {
      return new Body.Text(decode(content));
    } catch (JMSException e) {
      return new Body.UnreadableText(
          content.bytes(), content.ccsid(), content.encoding(), explanation(e));
    }
  }

  private String markup(Content content) throws JMSException {
    try {
      return decode(content);
    } catch (JMSException e) {
      throw Problem.BAD_MESSAGE.exception(explanation(e), e);
    }
  }

  private String decode(Content content) throws JMSException {
    return TextCodec.of(content.ccsid(), content.encoding(), Map.of(), from)
        .decode(content.bytes());
  }

  private static String explanation(JMSException e) {
    return ((JmsExceptionDetail) e).getExplanation();
  }

  private JMSMessage message(Content content, Body body, Acknowledger acknowledger)
      throws JMSException {
    JMSMessage message =
        switch (body.domain()) {
          case Body.Text.DOMAIN -> new JMSTextMessage();
          case Body.Bytes.DOMAIN -> new JMSBytesMessage();
          case Body.Entries.DOMAIN -> new JMSMapMessage();
          case Body.Items.DOMAIN -> new JMSStreamMessage();
          case Body.Serialized.DOMAIN -> new JMSObjectMessage();
          default -> new JMSMessage();
        };
    setHeaderFields(message, !folders.isEmpty() || whole.format().equals(CMQC.MQFMT_RF_HEADER_2));
    setProperties(Messages.properties(message), content);
    Messages.receive(message, body, acknowledger);
    return message;
  }

  private void setHeaderFields(JMSMessage message, boolean hadHeader) throws JMSException {
    message.setJMSMessageID(Ids.text(md.msgID));
    message.setJMSCorrelationID(correlationId());
    message.setJMSDeliveryMode(deliveryMode());
    message.setJMSPriority(Math.min(md.priority, HIGHEST_PRIORITY));
    message.setJMSRedelivered(md.backoutCount > 0);
    long timestamp =
        folders.get(Folders.TIMESTAMP) instanceof Number given ? given.longValue() : putTime();
    message.setJMSTimestamp(timestamp);
    message.setJMSDeliveryTime(number(Folders.DELIVERY_TIME, timestamp));
    message.setJMSExpiration(number(Folders.EXPIRATION, 0));
    message.setJMSType(
        new TypeUri(
                string(Folders.DOMAIN),
                string(Folders.SET),
                string(Folders.TYPE),
                string(Folders.FORMAT))
            .jmsType());
    message.setJMSDestination(destination());
    try {
      message.setJMSReplyTo(
          replyTo.of(md, uri(Folders.REPLY_TO), hadHeader, from.getReplyToStyle()));
    } catch (JMSException e) {
      // ReplyToQ can hold what is no queue's name, and the message is still good.
      message.setJMSReplyTo(null);
    }
  }

  private String correlationId() {
    if (string(Folders.CORRELATION_ID) != null) {
      return string(Folders.CORRELATION_ID);
    }
    // A JMS publisher's id is always in the folder. CorrelId is then only the subscription's.
    boolean fromJmsPublisher = from instanceof Topic && folders.containsKey(Folders.DESTINATION);
    return fromJmsPublisher || Ids.isNone(md.correlID) ? null : Ids.text(md.correlID);
  }

  private int deliveryMode() {
    long given = number(Folders.DELIVERY_MODE, 0);
    if (given == DeliveryMode.PERSISTENT || given == DeliveryMode.NON_PERSISTENT) {
      return (int) given;
    }
    return md.persistence == CMQC.MQPER_PERSISTENT
        ? DeliveryMode.PERSISTENT
        : DeliveryMode.NON_PERSISTENT;
  }

  private long putTime() {
    String time = new String(md.putDate, US_ASCII) + " " + new String(md.putTime, US_ASCII);
    try {
      return LocalDateTime.parse(time, PUT_TIME).toInstant(ZoneOffset.UTC).toEpochMilli();
    } catch (DateTimeParseException e) {
      // It was put with no context.
      return 0;
    }
  }

  private MQDestination destination() throws JMSException {
    MQDestination destination = uri(Folders.DESTINATION);
    String topic = string(Folders.TOPIC);
    if (destination == null && topic != null && !topic.isEmpty()) {
      destination = new MQTopic();
      destination.setStringProperty(WMQConstants.DESTINATION_NAME, topic);
    }
    return destination;
  }

  private MQDestination uri(String fullName) {
    String uri = string(fullName);
    try {
      return uri == null || uri.isBlank() ? null : Destinations.parse(uri);
    } catch (JMSException e) {
      return null;
    }
  }

  private void setProperties(Map<String, Object> properties, Content content) throws JMSException {
    folders.forEach(
        (fullName, value) -> {
          String name = Folders.jmsName(fullName);
          if (name != null) {
            properties.put(name, value);
          }
        });
    IbmProperties.addReceived(md, content, properties);
    setGroup(properties);
    if (Boolean.TRUE.equals(folders.get(Folders.RETAINED))) {
      properties.put(WMQConstants.JMS_IBM_RETAIN, WMQConstants.RETAIN_PUBLICATION);
    }
    if (string(Folders.USER_DATA) != null) {
      properties.put(WMQConstants.JMS_IBM_SUBSCRIPTION_USER_DATA, string(Folders.USER_DATA));
    }
    if (from.getMQMDReadEnabled()) {
      DescriptorProperties.read(md, properties);
      // The reply describes what is left once the MQRFH2 has been taken.
      if (!folders.isEmpty() && !WRAPPERS.contains(whole.format())) {
        properties.put(WMQConstants.JMS_IBM_MQMD_FORMAT, CMQC.MQFMT_RF_HEADER_2);
      }
    }
  }

  private void setGroup(Map<String, Object> properties) {
    if ((md.msgFlags & (CMQC.MQMF_MSG_IN_GROUP | CMQC.MQMF_LAST_MSG_IN_GROUP)) != 0) {
      properties.put(WMQConstants.JMSX_GROUPID, Ids.text(md.groupID));
      properties.put(WMQConstants.JMSX_GROUPSEQ, md.msgSeqNumber);
    }
    if ((md.msgFlags & CMQC.MQMF_LAST_MSG_IN_GROUP) != 0) {
      properties.put(WMQConstants.JMS_IBM_LAST_MSG_IN_GROUP, true);
    }
    if (string(Folders.GROUP_ID) != null) {
      properties.put(WMQConstants.JMSX_GROUPID, string(Folders.GROUP_ID));
    }
    if (folders.get(Folders.GROUP_SEQUENCE) instanceof Number sequence) {
      properties.put(WMQConstants.JMSX_GROUPSEQ, sequence.intValue());
    }
  }

  private String string(String fullName) {
    return folders.get(fullName) instanceof String text ? text : null;
  }

  private long number(String fullName, long absent) {
    return folders.get(fullName) instanceof Number number ? number.longValue() : absent;
  }
}
