package com.ibm.jakarta.jms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.jakarta.jms.MQQueue;
import io.github.emcue.jakarta.internal.message.Serialization;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class MessagesTest {
  @Test
  void valuesConvertAsTheSpecificationsTableSays() throws JMSException {
    var map = new JMSMapMessage();
    List<Executable> reads =
        List.of(
            () -> map.getBoolean("v"),
            () -> map.getByte("v"),
            () -> map.getShort("v"),
            () -> map.getChar("v"),
            () -> map.getInt("v"),
            () -> map.getLong("v"),
            () -> map.getFloat("v"),
            () -> map.getDouble("v"),
            () -> map.getString("v"),
            () -> map.getBytes("v"));
    Object[][] table = {
      {true, "x.......x."},
      {(byte) 1, ".xx.xx..x."},
      {(short) 1, "..x.xx..x."},
      {'1', "...x....x."},
      {1, "....xx..x."},
      {1L, ".....x..x."},
      {1f, "......xxx."},
      {1d, ".......xx."},
      {"1", "xxx.xxxxx."},
      {new byte[1], ".........x"},
      {null, "xnn!nn!!xx"}
    };
    for (Object[] row : table) {
      map.setObject("v", row[0]);
      assertEquals(
          row[1], String.join("", reads.stream().map(MessagesTest::outcome).toList()), "" + row[0]);
    }
  }

  private static String outcome(Executable read) {
    try {
      read.execute();
      return "x";
    } catch (MessageFormatException e) {
      return ".";
    } catch (NumberFormatException e) {
      return "n";
    } catch (NullPointerException e) {
      return "!";
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void propertiesHaveRulesForNamesAndValues() throws JMSException {
    var message = new JMSMessage();
    for (String name : List.of("a-b", "1a", "a b", "a..b", ".a", "a.", "a\0", "null", "And")) {
      assertThrows(MessageFormatException.class, () -> message.setIntProperty(name, 1), name);
    }
    assertThrows(IllegalArgumentException.class, () -> message.setIntProperty("", 1));
    assertThrows(IllegalArgumentException.class, () -> message.setIntProperty(null, 1));
    assertThrows(MessageFormatException.class, () -> message.setObjectProperty("a", 'c'));
    assertThrows(MessageFormatException.class, () -> message.setObjectProperty("a", new byte[1]));
    assertFalse(message.getPropertyNames().hasMoreElements());
    message.setStringProperty("$\u00e9.b_1", null);
    assertTrue(message.propertyExists("$\u00e9.b_1"));
  }

  @Test
  void aStreamStaysAtAnItemThatCouldNotBeRead() throws JMSException {
    var stream = new JMSStreamMessage();
    stream.writeString("x");
    assertThrows(MessageNotReadableException.class, stream::readString);
    stream.reset();
    assertThrows(MessageNotWriteableException.class, () -> stream.writeInt(1));
    assertThrows(NumberFormatException.class, stream::readInt);
    assertThrows(MessageFormatException.class, () -> stream.readBytes(new byte[1]));
    assertEquals("x", stream.readString());
    assertThrows(MessageEOFException.class, stream::readObject);
  }

  @Test
  void aStreamsBytesAreReadInParts() throws JMSException {
    var stream = new JMSStreamMessage();
    stream.writeBytes(new byte[] {0, 1, 2, 3, 4}, 1, 4);
    stream.writeBytes(new byte[] {5});
    stream.writeBytes(new byte[0]);
    stream.writeObject(null);
    stream.writeInt(7);
    stream.reset();
    byte[] buffer = new byte[2];
    assertEquals(2, stream.readBytes(buffer));
    assertThrows(MessageFormatException.class, stream::readObject);
    assertEquals(2, stream.readBytes(buffer));
    assertArrayEquals(new byte[] {3, 4}, buffer);
    for (int length : new int[] {-1, 1, 0, -1}) {
      assertEquals(length, stream.readBytes(buffer));
    }
    assertEquals(7, stream.readInt());
  }

  @Test
  void bytesReadBackAndStayPutAtTheEnd() throws JMSException {
    var bytes = new JMSBytesMessage();
    for (Object value :
        List.of(
            true, (short) -2, '\u00e9', 1.5f, -2.5, 7L, "a\0\u20ac", (byte) 9, new byte[] {1})) {
      bytes.writeObject(value);
    }
    assertThrows(NullPointerException.class, () -> bytes.writeObject(null));
    assertThrows(MessageFormatException.class, () -> bytes.writeObject(List.of()));
    assertThrows(MessageNotReadableException.class, bytes::getBodyLength);
    bytes.reset();
    assertEquals(
        List.of(true, 65534, '\u00e9', 1.5f, -2.5, 7L, "a\0\u20ac"),
        List.of(
            bytes.readBoolean(),
            bytes.readUnsignedShort(),
            bytes.readChar(),
            bytes.readFloat(),
            bytes.readDouble(),
            bytes.readLong(),
            bytes.readUTF()));
    assertThrows(MessageEOFException.class, bytes::readInt);
    assertThrows(MessageEOFException.class, bytes::readUTF);
    assertThrows(IndexOutOfBoundsException.class, () -> bytes.readBytes(new byte[1], 2));
    assertEquals(2, bytes.readBytes(new byte[8]));
    assertEquals(-1, bytes.readBytes(new byte[8]));
    assertEquals(35, bytes.getBody(byte[].class).length);
    assertTrue(bytes.readBoolean());
    bytes.clearBody();
    assertNull(bytes.getBody(String.class));
  }

  @Test
  void getBodyTakesOnlyTheBodysType() throws JMSException {
    var map = new JMSMapMessage();
    assertTrue(map.isBodyAssignableTo(String.class));
    byte[] value = {1};
    map.setBytes("b", value);
    value[0] = 2;
    ((byte[]) map.getBody(Map.class).get("b"))[0] = 3;
    assertArrayEquals(new byte[] {1}, map.getBytes("b"));
    assertFalse(map.isBodyAssignableTo(HashMap.class));
    var text = new JMSTextMessage();
    text.setText("t");
    assertEquals("t", text.getBody(CharSequence.class));
    assertEquals(
        "JMSCC5002",
        assertThrows(MessageFormatException.class, () -> text.getBody(byte[].class))
            .getErrorCode());
    assertFalse(new JMSStreamMessage().isBodyAssignableTo(Object.class));
    assertThrows(MessageFormatException.class, () -> new JMSStreamMessage().getBody(Object.class));
    assertNull(new JMSMessage().getBody(Integer.class));
  }

  @Test
  void aMessageIsSerializable() throws JMSException {
    var message = new JMSBytesMessage();
    message.writeInt(7);
    message.setJMSReplyTo(new MQQueue("R"));
    message.setIntProperty("n", 1);
    BytesMessage copy = (BytesMessage) Serialization.read(Serialization.write(message));
    assertEquals(message.toString(), copy.toString());
    copy.reset();
    assertEquals(7, copy.readInt());
  }

  @Test
  void toStringListsFieldsAndPropertiesAndCutsTheText() throws JMSException {
    var message = new JMSTextMessage();
    message.setText("x".repeat(101));
    message.setIntProperty("b", 2);
    message.setStringProperty("a", "1");
    String text = message.toString();
    assertTrue(text.startsWith("\n  JMSMessage class: jms_text\n  JMSType:          null\n"), text);
    assertTrue(
        text.endsWith("  JMSRedelivered:   false\n    a: 1\n    b: 2\n" + "x".repeat(100) + " ..."),
        text);
  }
}
