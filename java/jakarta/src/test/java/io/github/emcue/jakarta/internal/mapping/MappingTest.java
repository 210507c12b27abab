package io.github.emcue.jakarta.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.jakarta.jms.JMSBytesMessage;
import com.ibm.jakarta.jms.JMSMapMessage;
import com.ibm.jakarta.jms.JMSMessage;
import com.ibm.jakarta.jms.JMSObjectMessage;
import com.ibm.jakarta.jms.JMSStreamMessage;
import com.ibm.jakarta.jms.JMSTextMessage;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.PutCall;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each put is turned straight into a get's reply, as the queue manager would. */
class MappingTest {
  private static final SendOptions PLAIN =
      new SendOptions(DeliveryMode.PERSISTENT, 4, 0, 0, false, false);

  private Mapping mapping;
  private MQQueue queue;

  @BeforeEach
  void makeMapping() throws JMSException {
    queue = new MQQueue("Q");
    mapping = new Mapping("QM1", new MQQueue());
  }

  private PutCall put(Message message, String uri, SendOptions options) throws JMSException {
    Outgoing outgoing = mapping.outgoing(message, new MQQueue(uri), options);
    outgoing.sent();
    return outgoing.put();
  }

  private static GetCall reply(PutCall put) {
    GetCall reply = new GetCall();
    reply.md = put.md;
    reply.properties = put.properties;
    reply.data = put.body;
    return reply;
  }

  private Message roundTrip(Message message) throws JMSException {
    return mapping.received(reply(put(message, "Q", PLAIN)), queue, null);
  }

  private static TextMessage text(String text) throws JMSException {
    var message = new JMSTextMessage();
    message.setText(text);
    return message;
  }

  @Test
  void aReceivedMessageIsReadOnlyUntilItIsCleared() throws JMSException {
    var acknowledged = new AtomicInteger();
    var message =
        (TextMessage)
            mapping.received(
                reply(put(text("a"), "Q", PLAIN)), queue, acknowledged::incrementAndGet);
    assertThrows(MessageNotWriteableException.class, () -> message.setText("b"));
    message.clearBody();
    message.setText("b");
    assertThrows(MessageNotWriteableException.class, () -> message.setIntProperty("n", 1));
    assertEquals(1, message.getIntProperty("JMSXDeliveryCount"));
    message.clearProperties();
    message.setIntProperty("n", 1);
    message.acknowledge();
    assertEquals(1, acknowledged.get());
  }

  @Test
  void nullTextDiffersFromEmptyText() throws JMSException {
    assertNull(((TextMessage) roundTrip(text(null))).getText());
    assertEquals("", ((TextMessage) roundTrip(text(""))).getText());
    assertEquals(JMSMessage.class, roundTrip(new JMSMessage()).getClass());
    assertNull(((ObjectMessage) roundTrip(new JMSObjectMessage())).getObject());
  }

  @Test
  void expiryIsInTenthsUpToItsLimit() throws JMSException {
    long[][] table = {
      {0, -1},
      {1, 1},
      {100, 1},
      {101, 2},
      {214_748_364_700L, Integer.MAX_VALUE},
      {214_748_364_701L, -1},
      {Long.MAX_VALUE, -1}
    };
    for (long[] row : table) {
      PutCall put =
          put(text("a"), "Q", new SendOptions(DeliveryMode.PERSISTENT, 4, row[0], 0, false, false));
      assertEquals(row[1], put.md.expiry);
      assertEquals(row[0] > 0, mapping.received(reply(put), queue, null).getJMSExpiration() > 0);
    }
  }

  @Test
  void theDestinationOverridesTheProducer() throws JMSException {
    Message message = text("a");
    PutCall put = put(message, "queue:///Q?persistence=1&priority=7&expiry=500", PLAIN);
    assertEquals(List.of(0, 7, 5), List.of(put.md.persistence, put.md.priority, put.md.expiry));
    assertEquals(DeliveryMode.NON_PERSISTENT, message.getJMSDeliveryMode());
    assertEquals(7, message.getJMSPriority());
    assertEquals(message.getJMSTimestamp() + 500, message.getJMSExpiration());
  }

  @Test
  void theDeliveryTimeTravelsEvenWithNoTimestamp() throws JMSException {
    Message message = text("a");
    long before = System.currentTimeMillis();
    PutCall put =
        put(message, "Q", new SendOptions(DeliveryMode.PERSISTENT, 4, 0, 5000, true, true));
    Message received = mapping.received(reply(put), queue, null);
    assertEquals(5000, put.delay);
    assertEquals(0, received.getJMSTimestamp());
    assertEquals(message.getJMSDeliveryTime(), received.getJMSDeliveryTime());
    assertTrue(received.getJMSDeliveryTime() >= before + 5000);
  }

  @Test
  void correlationIdsAndTypesComeBackAsTheyWere() throws JMSException {
    Message message = text("a");
    for (String id :
        List.of(
            "", "x".repeat(100), "ID:host-1:2", "ID:" + "ab".repeat(24), "ID:" + "ab".repeat(25))) {
      message.setJMSCorrelationID(id);
      assertEquals(id, roundTrip(message).getJMSCorrelationID());
    }
    message.setJMSCorrelationIDAsBytes(new byte[] {1});
    assertEquals(
        "01" + "00".repeat(23),
        HexFormat.of().formatHex(roundTrip(message).getJMSCorrelationIDAsBytes()));
    for (String type :
        List.of("order", "mcd://", "mcd://xmlnsc", "mcd://mrm/s/t?format=f", "mcd://mrm//t")) {
      message.setJMSType(type);
      assertEquals(type, assertInstanceOf(TextMessage.class, roundTrip(message)).getJMSType());
    }
  }

  @Test
  void theReplyQueueFollowsItsStyle() throws JMSException {
    Message message = text("a");
    message.setJMSReplyTo(new MQQueue("queue:///R?priority=1"));
    GetCall reply = reply(put(message, "Q", PLAIN));
    reply.md.replyToQMgr = FixedText.field("QM1", 48);
    assertEquals(message.getJMSReplyTo(), mapping.received(reply, queue, null).getJMSReplyTo());
    queue.setReplyToStyle(WMQConstants.WMQ_REPLY_TO_STYLE_MQMD);
    assertEquals(
        "queue://QM1/R?priority=1",
        mapping.received(reply, queue, null).getJMSReplyTo().toString());
    reply.md.replyToQMgr = FixedText.field("FAR", 48);
    queue.setReplyToStyle(WMQConstants.WMQ_REPLY_TO_STYLE_RFH2);
    assertEquals(message.getJMSReplyTo(), mapping.received(reply, queue, null).getJMSReplyTo());
    queue.setReplyToStyle(WMQConstants.WMQ_REPLY_TO_STYLE_DEFAULT);
    assertEquals(
        "queue://FAR/R?priority=1",
        mapping.received(reply, queue, null).getJMSReplyTo().toString());
    reply.properties = List.of();
    assertEquals(
        "queue://FAR/R", new ReplyTo("QM1", false).of(reply.md, null, false, 0).toString());
  }

  @Test
  void anUnmappableCharacterIsReportedUnlessAskedOtherwise() throws JMSException {
    Message message = text("a\u20acb");
    String latin = "queue:///Q?CCSID=819";
    JMSException refusal = assertThrows(JMSException.class, () -> put(message, latin, PLAIN));
    assertTrue(
        refusal.getMessage().matches("JMSCMQ1049.*U\\+20AC, at index 1.*"), refusal.getMessage());
    assertEquals(
        "ab",
        new String(put(message, latin + "&JMS_IBM_Unmappable_Action=IGNORE", PLAIN).body, UTF_8));
    message.setStringProperty(WMQConstants.JMS_IBM_UNMAPPABLE_ACTION, "REPLACE");
    assertEquals("a?b", new String(put(message, latin, PLAIN).body, UTF_8));
    message.setByteProperty(WMQConstants.JMS_IBM_UNMAPPABLE_REPLACEMENT, (byte) '*');
    assertEquals("a*b", new String(put(message, latin, PLAIN).body, UTF_8));
    message.setStringProperty(WMQConstants.JMS_IBM_CHARACTER_SET, "nonsense");
    assertThrows(JMSException.class, () -> put(message, latin, PLAIN));
  }

  @Test
  void wrongValuesOfIbmsPropertiesAreRefused() throws JMSException {
    for (var wrong :
        Map.of(
                "JMS_IBM_Report_COA",
                CMQC.MQRO_COD,
                "JMS_IBM_MsgType",
                "x",
                "JMS_IBM_MQMD_MsgId",
                "text")
            .entrySet()) {
      Message message = text("a");
      message.setObjectProperty(wrong.getKey(), wrong.getValue());
      JMSException refusal =
          assertThrows(
              JMSException.class, () -> put(message, "queue:///Q?mdWriteEnabled=true", PLAIN));
      assertTrue(refusal.getMessage().contains(wrong.getKey()), refusal.getMessage());
    }
  }

  @Test
  void aSendLeavesTheBodyWritable() throws JMSException {
    var message = new JMSBytesMessage();
    message.writeShort((short) 1);
    PutCall put = put(message, "Q", PLAIN);
    message.writeShort((short) 2);
    assertArrayEquals(new byte[] {0, 1}, put.body);
    assertEquals(4, ((BytesMessage) roundTrip(message)).getBodyLength());
  }

  @Test
  void aDamagedMessageCanBeHadAsBytes() throws JMSException {
    GetCall reply = reply(put(new JMSMapMessage(), "Q", PLAIN));
    reply.data = new byte[] {'<'};
    assertThrows(MessageFormatException.class, () -> mapping.received(reply, queue, null));
    assertArrayEquals(reply.data, mapping.undecoded(reply, queue, null).getBody(byte[].class));
  }

  @Test
  void anotherProvidersMessagesAreSent() throws JMSException {
    TextMessage text = foreign(TextMessage.class, text("a"));
    text.setIntProperty("n", 1);
    Message received = roundTrip(text);
    assertEquals("a1", received.getBody(String.class) + received.getIntProperty("n"));
    assertEquals(queue, text.getJMSDestination());
    assertFalse(text.getJMSMessageID().isEmpty());
    BytesMessage bytes = foreign(BytesMessage.class, new JMSBytesMessage());
    bytes.writeInt(2);
    assertEquals(2, ((BytesMessage) roundTrip(bytes)).readInt());
    StreamMessage stream = foreign(StreamMessage.class, new JMSStreamMessage());
    stream.writeChar('c');
    assertEquals('c', ((StreamMessage) roundTrip(stream)).readObject());
    MapMessage map = foreign(MapMessage.class, new JMSMapMessage());
    map.setLong("l", 3);
    assertEquals(Map.of("l", 3L), roundTrip(map).getBody(Map.class));
    ObjectMessage object = foreign(ObjectMessage.class, new JMSObjectMessage());
    object.setObject(4);
    assertEquals(4, roundTrip(object).getBody(Integer.class));
  }

  private static <T extends Message> T foreign(Class<T> type, T behind) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return method.invoke(behind, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
