package io.github.emcue.tests.jms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The types of message, and properties, as they are after a journey. */
class MessageTest extends JmsFixture {
  private static final String AWKWARD = " <a&b> \"é\" 日本 \uD83D\uDE00 ";

  private static final Map<String, Object> VALUES =
      Map.of(
          "aBoolean",
          true,
          "aByte",
          (byte) -1,
          "aShort",
          Short.MIN_VALUE,
          "anInt",
          Integer.MAX_VALUE,
          "aLong",
          Long.MIN_VALUE,
          "aFloat",
          1.1f,
          "aDouble",
          Math.PI,
          "aString",
          AWKWARD,
          "empty",
          "");

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"", AWKWARD})
  void text(String text) throws JMSException {
    assertEquals(text, roundTrip(session.createTextMessage(text), TextMessage.class).getText());
  }

  @Test
  void noBody() throws JMSException {
    assertTrue(roundTrip(session.createMessage(), Message.class).isBodyAssignableTo(Void.class));
  }

  @Test
  void bytes() throws JMSException {
    BytesMessage sent = session.createBytesMessage();
    sent.writeInt(-2);
    sent.writeUTF(AWKWARD);
    sent.writeDouble(0.5);
    assertThrows(MessageNotReadableException.class, sent::readInt);
    BytesMessage received = roundTrip(sent, BytesMessage.class);
    assertEquals(-2, received.readInt());
    assertEquals(AWKWARD, received.readUTF());
    assertEquals(0.5, received.readDouble());
    assertThrows(MessageEOFException.class, received::readByte);
    assertThrows(MessageNotWriteableException.class, () -> received.writeInt(1));
  }

  @Test
  void map() throws JMSException {
    MapMessage sent = session.createMapMessage();
    for (Map.Entry<String, Object> entry : VALUES.entrySet()) {
      sent.setObject(entry.getKey(), entry.getValue());
    }
    sent.setBytes("bytes", new byte[] {0, -1});
    sent.setChar("char", '<');
    MapMessage received = roundTrip(sent, MapMessage.class);
    for (Map.Entry<String, Object> entry : VALUES.entrySet()) {
      assertEquals(entry.getValue(), received.getObject(entry.getKey()));
    }
    assertArrayEquals(new byte[] {0, -1}, received.getBytes("bytes"));
    assertEquals('<', received.getChar("char"));
    assertEquals(-1L, received.getLong("aByte"));
    assertThrows(MessageFormatException.class, () -> received.getInt("aLong"));
  }

  @Test
  void stream() throws JMSException {
    StreamMessage sent = session.createStreamMessage();
    for (Object value : VALUES.values()) {
      sent.writeObject(value);
    }
    sent.writeString("12");
    StreamMessage received = roundTrip(sent, StreamMessage.class);
    for (Object value : VALUES.values()) {
      assertEquals(value, received.readObject());
    }
    assertEquals(12, received.readInt());
    assertThrows(MessageEOFException.class, received::readObject);
  }

  @Test
  void objectIsASnapshot() throws JMSException {
    ArrayList<String> list = new ArrayList<>(List.of("a"));
    Message sent = session.createObjectMessage(list);
    list.add("later");
    assertEquals(List.of("a"), roundTrip(sent, ObjectMessage.class).getObject());
  }

  @Test
  void largeBody() throws JMSException {
    byte[] body = new byte[1 << 20];
    new Random(1).nextBytes(body);
    BytesMessage sent = session.createBytesMessage();
    sent.writeBytes(body);
    session.createProducer(queue).send(sent);
    assertArrayEquals(body, next(session.createConsumer(queue)).getBody(byte[].class));
  }

  @Test
  void propertiesKeepTheirTypes() throws JMSException {
    Message sent = session.createMessage();
    for (Map.Entry<String, Object> entry : VALUES.entrySet()) {
      sent.setObjectProperty(entry.getKey(), entry.getValue());
    }
    Message received = roundTrip(sent, Message.class);
    for (Map.Entry<String, Object> entry : VALUES.entrySet()) {
      assertEquals(entry.getValue(), received.getObjectProperty(entry.getKey()));
    }
    assertEquals("true", received.getStringProperty("aBoolean"));
    assertThrows(MessageFormatException.class, () -> received.getIntProperty("aFloat"));
    assertThrows(NumberFormatException.class, () -> received.getIntProperty("absent"));
  }

  @Test
  void aReceivedMessageIsReadOnlyUntilCleared() throws JMSException {
    TextMessage message = roundTrip(session.createTextMessage("a"), TextMessage.class);
    assertThrows(MessageNotWriteableException.class, () -> message.setText("b"));
    assertThrows(MessageNotWriteableException.class, () -> message.setIntProperty("n", 1));
    message.clearBody();
    message.clearProperties();
    message.setText("b");
    message.setIntProperty("n", 1);
    TextMessage again = roundTrip(message, TextMessage.class);
    assertEquals("b", again.getText());
    assertEquals(1, again.getIntProperty("n"));
  }

  @Test
  void headersThatTheProgramSets() throws JMSException {
    String correlationID = "a correlation id that is longer than twenty-four bytes";
    Message sent = session.createMessage();
    sent.setJMSCorrelationID(correlationID);
    sent.setJMSType("order");
    sent.setJMSReplyTo(queue);
    Message received = roundTrip(sent, Message.class);
    assertEquals(correlationID, received.getJMSCorrelationID());
    assertEquals("order", received.getJMSType());
    send(received.getJMSReplyTo(), "reply");
    assertHolds(queue, "reply");
  }
}
