package com.ibm.mq;

import static com.ibm.mq.constants.MQConstants.MQENC_REVERSED;
import static com.ibm.mq.constants.MQConstants.MQRC_PROPERTY_NAME_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_PROPERTY_NOT_AVAILABLE;
import static com.ibm.mq.constants.MQConstants.MQRC_PROPERTY_TYPE_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_PROP_CONV_NOT_SUPPORTED;
import static com.ibm.mq.constants.MQConstants.MQRC_PROP_NUMBER_FORMAT_ERROR;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class MQMessageTest {
  private final MQMessage message = new MQMessage();

  private String hex() throws IOException {
    message.seek(0);
    byte[] bytes = new byte[message.getMessageLength()];
    message.readFully(bytes);
    message.seek(0);
    return HexFormat.of().formatHex(bytes);
  }

  private static int reason(Executable call) {
    return assertThrows(MQException.class, call).reasonCode;
  }

  private void writeNumbers() throws IOException {
    message.writeShort(0x0102);
    message.writeInt(3);
    message.writeFloat(1.5f);
    message.writeDecimal2((short) -123);
    message.writeLong(-2);
  }

  private void checkNumbers() throws IOException {
    assertEquals(0x0102, message.readShort());
    assertEquals(3, message.readInt());
    assertEquals(1.5f, message.readFloat());
    assertEquals(-123, message.readDecimal2());
    assertEquals(-2, message.readLong());
    assertEquals(0, message.getDataLength());
  }

  @Test
  void numbersFollowTheEncoding() throws IOException {
    writeNumbers();
    assertEquals("0102" + "00000003" + "3fc00000" + "123d" + "fffffffffffffffe", hex());
    checkNumbers();
    message.clearMessage();
    message.encoding = MQENC_REVERSED;
    writeNumbers();
    assertEquals("0201" + "03000000" + "0000c03f" + "3d12" + "feffffffffffffff", hex());
    checkNumbers();
  }

  @Test
  void aDecimalMustFitAndBeDigits() throws IOException {
    assertThrows(IOException.class, () -> message.writeDecimal2((short) 1000));
    message.writeShort(0x1a2c);
    message.seek(0);
    assertThrows(IOException.class, message::readDecimal2);
  }

  @Test
  void textFollowsTheCharacterSet() throws IOException {
    message.characterSet = 37;
    message.writeString("Aé1");
    assertEquals("c151f1", hex());
    assertEquals("Aé1", message.readStringOfByteLength(3));
  }

  @Test
  void charactersAreNotBytes() throws IOException {
    message.writeString("né€");
    message.writeInt(-1);
    message.seek(0);
    assertEquals("né€", message.readStringOfCharLength(3));
    assertEquals(-1, message.readInt());
    message.resizeBuffer(6);
    message.seek(0);
    assertThrows(EOFException.class, () -> message.readStringOfCharLength(6));
    assertThrows(EOFException.class, () -> message.readStringOfCharLength(Integer.MAX_VALUE));
    assertEquals(0, message.getDataOffset());
  }

  @Test
  void unmappableTextIsReportedUnlessItIsToBeReplaced() throws IOException {
    message.characterSet = 500;
    assertThrows(CharacterCodingException.class, () -> message.writeString("a✓"));
    message.unmappableAction = CodingErrorAction.REPLACE;
    message.unMappableReplacement = new byte[] {0x4b};
    message.writeString("a✓");
    assertEquals("814b", hex());
  }

  @Test
  void linesEndInEachWay() throws IOException {
    for (int ccsid : new int[] {1208, 1200}) {
      message.clearMessage();
      message.characterSet = ccsid;
      message.writeString("a😀\r\n\nb\rc");
      message.seek(0);
      for (String line : Arrays.asList("a😀", "", "b", "c", null)) {
        assertEquals(line, message.readLine());
      }
    }
  }

  @Test
  void aWriteAfterASeekOverwrites() throws IOException {
    message.writeBytes("abcd");
    message.seek(1);
    message.writeByte('X');
    assertEquals("61586364", hex());
    assertThrows(EOFException.class, () -> message.seek(5));
    assertThrows(EOFException.class, message::readLong);
  }

  @Test
  void objectsAndUtfLeaveTheCursorAfterThem() throws Exception {
    message.writeObject(new ArrayList<>(List.of(1, "two")));
    message.writeUTF("é");
    message.writeChars("hi");
    message.seek(0);
    assertEquals(List.of(1, "two"), message.readObject());
    assertEquals("é", message.readUTF());
    assertEquals('h', message.readChar());
  }

  @Test
  void propertiesConvertButNeverNarrow() throws MQException {
    message.setIntProperty("size", 7);
    message.setStringProperty("text", "12");
    assertEquals(7L, message.getLongProperty("usr.size"));
    assertEquals("7", message.getStringProperty("size"));
    assertEquals(12, message.getShortProperty("text"));
    assertEquals(MQRC_PROP_CONV_NOT_SUPPORTED, reason(() -> message.getByteProperty("size")));
    assertEquals(MQRC_PROP_NUMBER_FORMAT_ERROR, reason(() -> message.getBooleanProperty("text")));
    assertEquals(MQRC_PROPERTY_NOT_AVAILABLE, reason(() -> message.getIntProperty("absent")));
    assertEquals(MQRC_PROPERTY_TYPE_ERROR, reason(() -> message.setObjectProperty("a", List.of())));
    assertNull(message.getStringProperty("absent"));
  }

  @Test
  void namesHaveSynonymsAndWildcards() throws MQException {
    message.setStringProperty("JMSType", "order");
    message.setIntProperty("app.size", 1);
    message.setIntProperty("colour", 2);
    message.setIntProperty("Root.MQMD.Priority", 6);
    assertEquals("order", message.getStringProperty("mcd.Type"));
    assertEquals(6, message.priority);
    assertEquals(6, message.getIntProperty("JMSPriority"));
    assertEquals(
        List.of("JMSType", "app.size", "colour"), Collections.list(message.getPropertyNames("%")));
    assertEquals(List.of("colour"), Collections.list(message.getPropertyNames("usr.%")));
    message.deleteProperty("colour");
    assertEquals(MQRC_PROPERTY_NOT_AVAILABLE, reason(() -> message.deleteProperty("colour")));
  }

  @Test
  void badNamesAreRefused() {
    for (String name :
        List.of("a b", "1a", "a..b", "a.", "like", "JMSPriority", "Root.x", "Root.MQMD.x")) {
      assertEquals(MQRC_PROPERTY_NAME_ERROR, reason(() -> message.setIntProperty(name, 1)), name);
    }
  }
}
