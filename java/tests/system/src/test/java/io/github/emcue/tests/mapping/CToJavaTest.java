package io.github.emcue.tests.mapping;

import static io.github.emcue.tests.mapping.Peer.hex;
import static io.github.emcue.tests.mapping.Peer.id;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageProducer;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CToJavaTest extends Fixture {
  private static final String TEXT = "<mcd><Msd>jms_text</Msd></mcd>";
  private static final String MAP = "<mcd><Msd>jms_map</Msd></mcd>";

  @Test
  void aRequestWithNoHeaderGetsAReplyWithNone() throws Exception {
    String messageId =
        peer.run("put", "Q", "Format=MQSTR", "MsgType=1", "ReplyToQ=REPLY", "Data=" + hex("ping"))
            .get("MsgId");
    TextMessage request = receive("Q", TextMessage.class);
    assertEquals("ping", request.getText());
    assertEquals("queue://QM1/REPLY?targetClient=1", request.getJMSReplyTo().toString());
    assertEquals((double) System.currentTimeMillis(), (double) request.getJMSTimestamp(), 60_000);
    assertNull(request.getJMSCorrelationID());
    assertNull(request.getJMSDestination());
    TextMessage reply = session.createTextMessage("pong");
    reply.setJMSCorrelationID(request.getJMSMessageID());
    try (MessageProducer producer = session.createProducer(request.getJMSReplyTo())) {
      producer.send(reply);
    }
    Map<String, String> got = peer.run("get", "REPLY");
    assertEquals(
        List.of("MQSTR", hex("pong"), messageId),
        List.of(got.get("Format"), got.get("Data"), got.get("CorrelId")));
  }

  @Test
  void propertiesGroupAndEbcdicArrive() throws Exception {
    peer.run(
        "put",
        "Q",
        "Format=MQSTR",
        "CodedCharSetId=37",
        "Data=c1ba511525",
        "int:count=7",
        "text:colour=red",
        "text:app.city=Oslo",
        "GroupId=" + hex("batch"),
        "MsgSeqNumber=3",
        "MsgFlags=16",
        "CorrelId=0a");
    TextMessage message = receive("Q", TextMessage.class);
    assertEquals("A[\u00e9\n\n", message.getText());
    assertEquals("IBM037", message.getStringProperty("JMS_IBM_Character_Set"));
    assertEquals(7, message.getObjectProperty("count"));
    assertEquals("red", message.getObjectProperty("colour"));
    assertEquals("Oslo", message.getObjectProperty("app.city"));
    assertEquals("ID:" + id("batch"), message.getObjectProperty("JMSXGroupID"));
    assertEquals(3, message.getObjectProperty("JMSXGroupSeq"));
    assertEquals(true, message.getObjectProperty("JMS_IBM_Last_Msg_In_Group"));
    assertEquals("ID:" + id("\n"), message.getJMSCorrelationID());
  }

  @Test
  void theQueueManagerCanConvert() throws Exception {
    peer.run("put", "Q", "Format=MQSTR", "CodedCharSetId=37", "Data=c1ba51");
    TextMessage message =
        receive("queue:///Q?receiveConversion=2&receiveCCSID=819", TextMessage.class);
    assertEquals("A[\u00e9", message.getText());
    assertEquals("ISO-8859-1", message.getStringProperty("JMS_IBM_Character_Set"));
  }

  @Test
  void bytesAreReadInTheSendersEncodingAndSentOnUnchanged() throws Exception {
    peer.run("put", "Q", "Format=MINE", "Encoding=546", "Data=01000000");
    BytesMessage message = receive("Q", BytesMessage.class);
    assertEquals(1, message.readInt());
    send("queue:///Q?targetClient=1", message);
    Map<String, String> got = peer.run("get", "Q");
    assertEquals(
        List.of("MINE", "546", "01000000"),
        List.of(got.get("Format"), got.get("Encoding"), got.get("Data")));
  }

  @Test
  void chainedHeadersOfEachByteOrderAreRead() throws Exception {
    String data =
        Headers.LITTLE.rfh2(785, 500, "MQHRF2", TEXT, "<other><a>1</a></other>")
            + Headers.EBCDIC.rfh2(273, -2, "MQHRF2", "<usr><n dt='i8'>7</n></usr>", "<more/>")
            + Headers.EBCDIC.rfh2(273, -2, "MQSTR", "<jms><Cid>c</Cid><Exp>99</Exp></jms>")
            + "c14a";
    peer.run("put", "Q", "Format=MQHRF2", "Encoding=546", "Data=" + data);
    TextMessage message = receive("Q", TextMessage.class);
    assertEquals("A[", message.getText());
    assertEquals(7L, message.getObjectProperty("n"));
    assertEquals("c", message.getJMSCorrelationID());
    assertEquals(99, message.getJMSExpiration());
    assertFalse(message.propertyExists("other.a"));
  }

  @Test
  void aHeaderIsPartOfTheBodyInTheMqStyle() throws Exception {
    String data =
        Headers.LITTLE.rfh2(546, 1208, "MQSTR", TEXT, "<usr><a>1</a></usr>") + hex("body");
    peer.run("put", "Q", "Format=MQHRF2", "Encoding=546", "Data=" + data);
    BytesMessage message = receive("queue:///Q?messageBody=1", BytesMessage.class);
    assertEquals(data, hex(message.getBody(byte[].class)));
    assertEquals("MQHRF2  ", message.getStringProperty("JMS_IBM_Format"));
    send("queue:///Q?messageBody=1", message);
    assertEquals(data, peer.run("get", "Q").get("Data"));
  }

  @Test
  void aDeadLetterIsBytesThatStartWithItsHeader() throws Exception {
    String start =
        hex("DLH ") + "00000001" + "00000805" + hex(" ".repeat(96)) + "00000111" + "000004b8";
    String end = "00000000" + hex(" ".repeat(44));
    peer.run(
        "put",
        "Q",
        "Format=MQDEAD",
        "Encoding=273",
        "Data="
            + start
            + hex("MQHRF2  ")
            + end
            + Headers.BIG.rfh2(273, 1208, "MQSTR", TEXT, "<usr><a>1</a></usr>")
            + hex("body"));
    BytesMessage message = receive("Q", BytesMessage.class);
    assertEquals("MQDEAD  ", message.getStringProperty("JMS_IBM_Format"));
    assertEquals(start + hex("MQSTR   ") + end + hex("body"), hex(message.getBody(byte[].class)));
    assertEquals("1", message.getStringProperty("a"));
  }

  @Test
  void aMapFromCIsRead() throws Exception {
    peer.run(
        "put",
        "Q",
        "Format=MQSTR",
        "text:mcd.Msd=jms_map",
        "Data=" + hex("<map><elt name='n' dt=\"i2\">7</elt></map>"));
    assertEquals((short) 7, receive("Q", MapMessage.class).getObject("n"));
  }

  @Test
  void aPublicationNamesItsTopic() throws Exception {
    try (MessageConsumer consumer = session.createConsumer(session.createTopic("news/#"))) {
      peer.run("publish", "news/today", "Format=MQSTR", "Data=" + hex("hello"));
      Message message = consumer.receive(WAIT);
      assertEquals(session.createTopic("news/today"), message.getJMSDestination());
      assertEquals("hello", message.getBody(String.class));
    }
  }

  @Test
  void malformedTextFailsInGetTextAndCanBeSentOn() throws Exception {
    peer.run("put", "Q", "Format=MQSTR", "CodedCharSetId=1208", "Data=41ff");
    TextMessage message = receive("Q", TextMessage.class);
    assertEquals("JMSCMQ1049", assertThrows(JMSException.class, message::getText).getErrorCode());
    send("Q", message);
    assertEquals(
        "A\uFFFD",
        receive("queue:///Q?JMS_IBM_Unmappable_Action=REPLACE", TextMessage.class).getText());
  }

  static List<String> damaged() {
    String good = Headers.BIG.rfh2(273, 1208, "MQSTR", TEXT);
    return List.of(
        good.substring(0, 40),
        good.substring(0, 16) + "7fffffff" + good.substring(24),
        good.substring(0, 72) + "ffffff00" + good.substring(80),
        Headers.BIG.rfh2(273, 1208, "MQSTR", TEXT, "<usr><a>1</b></usr>"),
        Headers.BIG.rfh2(273, 1208, "MQSTR", TEXT, "<usr><a dt='i4'>x</a></usr>"),
        Headers.BIG.rfh2(273, 1208, "MQSTR", MAP) + hex("<map><elt name='a'>1</map>"),
        Headers.BIG.rfh2(273, 1208, "MQSTR", "<mcd><Msd>jms_stream</Msd></mcd>")
            + hex("<stream><elt dt='i1'>300</elt></stream>"));
  }

  @ParameterizedTest
  @MethodSource("damaged")
  void aDamagedMessageGivesAnExceptionAndIsMovedWhole(String data) throws Exception {
    manager.mqsc("ALTER QLOCAL(Q) BOTHRESH(0) BOQNAME(REPLY)");
    peer.run("put", "Q", "Format=MQHRF2", "Encoding=273", "Data=" + data);
    peer.run("put", "Q", "Format=MQSTR", "Data=" + hex("next"));
    try (MessageConsumer consumer = session.createConsumer(session.createQueue("Q"))) {
      assertThrows(MessageFormatException.class, () -> consumer.receive(WAIT));
      assertEquals("next", consumer.receive(WAIT).getBody(String.class));
    }
    String moved = peer.run("get", "REPLY").get("Data");
    // Folders that could be read are written again, after any that could not.
    assertEquals(data.length(), moved.length());
    assertTrue(moved.contains(data.substring(data.length() - 40)), moved);
  }
}
