package io.github.emcue.tests.mapping;

import static io.github.emcue.tests.mapping.Peer.hex;
import static io.github.emcue.tests.mapping.Peer.id;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageProducer;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaToCTest extends Fixture {
  @Test
  void aPlainGetSeesTheHeaderThatJmsWrites() throws Exception {
    TextMessage message = session.createTextMessage("h\u00e9llo");
    message.setJMSCorrelationID("order-7");
    message.setJMSReplyTo(session.createQueue("REPLY"));
    message.setStringProperty("colour", "a<b");
    message.setIntProperty("count", 7);
    try (MessageProducer producer = session.createProducer(session.createQueue("Q"))) {
      producer.send(message, DeliveryMode.PERSISTENT, 4, 600_000);
    }
    Map<String, String> got = peer.run("get", "Q");
    String jms =
        "<jms><Dst>queue:///Q</Dst><Rto>queue:///REPLY</Rto><Tms>%d</Tms><Exp>%d</Exp><Cid>order-7</Cid><Dlv>2</Dlv></jms>"
            .formatted(message.getJMSTimestamp(), message.getJMSExpiration());
    String usr = "<usr><colour>a&lt;b</colour><count dt='i4'>7</count></usr>";
    assertEquals(
        Headers.BIG.rfh2(273, 1208, "MQSTR", "<mcd><Msd>jms_text</Msd></mcd>", jms, usr)
            + hex("h\u00e9llo"),
        got.get("Data"));
    assertFields(
        got,
        "Format=MQHRF2",
        "Encoding=273",
        "CodedCharSetId=1208",
        "MsgType=1",
        "Priority=4",
        "Persistence=1",
        "ReplyToQ=REPLY",
        "ReplyToQMgr=QM1",
        "CorrelId=" + id("order-7"));
    assertEquals(message.getJMSMessageID(), "ID:" + got.get("MsgId"));
    assertEquals(message.getStringProperty("JMSXUserID").strip(), got.get("UserIdentifier"));
    assertEquals(6000, Integer.parseInt(got.get("Expiry")), 600);
  }

  @Test
  void aHandleSeesTypedProperties() throws Exception {
    TextMessage message = session.createTextMessage("body");
    message.setJMSType("order");
    message.setBooleanProperty("urgent", true);
    message.setLongProperty("serial", 1L << 40);
    message.setDoubleProperty("price", 1.5);
    message.setStringProperty("app.city", "K\u00f8ge");
    send("Q", message);
    assertFields(
        peer.run("get", "Q", "handle"),
        "Format=MQSTR",
        "Data=" + hex("body"),
        "property JMSType=" + CMQC.MQTYPE_STRING + ":order",
        "property urgent=" + CMQC.MQTYPE_BOOLEAN + ":TRUE",
        "property serial=" + CMQC.MQTYPE_INT64 + ":1099511627776",
        "property price=" + CMQC.MQTYPE_FLOAT64 + ":1.5",
        "property app.city=" + CMQC.MQTYPE_STRING + ":K\u00f8ge");
  }

  @ParameterizedTest
  @CsvSource({
    "COMPAT,MQHRF2,MQSTR",
    "ALL,MQHRF2,MQSTR",
    "NONE,MQSTR,MQSTR",
    "FORCE,MQHRF2,MQHRF2",
    "V6COMPAT,MQHRF2,MQHRF2"
  })
  void propctlActsOnCAndNotOnJms(String control, String plain, String withHandle) throws Exception {
    manager.mqsc("ALTER QLOCAL(Q) PROPCTL(" + control + ")");
    TextMessage message = session.createTextMessage("body");
    message.setStringProperty("colour", "red");
    for (int i = 0; i < 3; i++) {
      send("Q", message);
    }
    assertEquals(plain, peer.run("get", "Q").get("Format"));
    assertEquals(withHandle, peer.run("get", "Q", "handle").get("Format"));
    TextMessage received = receive("Q", TextMessage.class);
    assertEquals("red body", received.getStringProperty("colour") + " " + received.getText());
  }

  @Test
  void ebcdicTextHasNoHeaderForATargetThatIsNotJms() throws Exception {
    TextMessage message = session.createTextMessage("A[\u00e9\n");
    message.setStringProperty("dropped", "yes");
    send("queue:///Q?targetClient=1&CCSID=500", message);
    send("queue:///Q?targetClient=1&CCSID=37", message);
    assertFields(
        peer.run("get", "Q"), "Format=MQSTR", "CodedCharSetId=500", "Data=c14a5125", "MsgType=8");
    assertFields(
        peer.run("get", "Q", "convert"), "CodedCharSetId=1208", "Data=" + hex("A[\u00e9\n"));
  }

  @Test
  void ebcdicTextBehindAHeaderIsConverted() throws Exception {
    TextMessage message = session.createTextMessage("Gr\u00fc\u00dfe");
    message.setIntProperty("JMS_IBM_Character_Set", 273);
    send("Q", message);
    assertFields(peer.run("get", "Q", "convert", "handle"), "Data=" + hex("Gr\u00fc\u00dfe"));
  }

  @Test
  void aGroupIsWholeAndInOrder() throws Exception {
    for (int sequence : List.of(2, 1)) {
      TextMessage message = session.createTextMessage("part " + sequence);
      message.setStringProperty("JMSXGroupID", "batch");
      message.setIntProperty("JMSXGroupSeq", sequence);
      message.setBooleanProperty("JMS_IBM_Last_Msg_In_Group", sequence == 2);
      send("Q", message);
    }
    assertFields(
        peer.run("get", "Q", "group", "handle"),
        "GroupId=" + id("batch"),
        "MsgSeqNumber=1",
        "MsgFlags=8",
        "Data=" + hex("part 1"));
    assertFields(peer.run("get", "Q"), "GroupId=" + id("batch"), "MsgSeqNumber=2", "MsgFlags=24");
  }

  @Test
  void numbersTakeTheDestinationsEncoding() throws Exception {
    BytesMessage message = session.createBytesMessage();
    message.writeInt(1);
    message.writeBytes(new byte[] {1, 2});
    message.writeFloat(1);
    send("queue:///Q?targetClient=1&encoding=546", message);
    assertFields(peer.run("get", "Q"), "Format=", "Encoding=546", "Data=0100000001020000803f");
  }

  @Test
  void aMapIsXml() throws Exception {
    MapMessage message = session.createMapMessage();
    message.setInt("n", 7);
    message.setString("s", "a&b");
    send("Q", message);
    assertFields(
        peer.run("get", "Q", "handle"),
        "property mcd.Msd=" + CMQC.MQTYPE_STRING + ":jms_map",
        "Data=" + hex("<map><elt name=\"n\" dt='i4'>7</elt><elt name=\"s\">a&amp;b</elt></map>"));
  }

  @Test
  void descriptorFieldsNeedTheDestinationsLeave() throws Exception {
    TextMessage message = session.createTextMessage("body");
    message.setObjectProperty("JMS_IBM_MQMD_MsgId", new byte[] {'i', 'd'});
    message.setStringProperty("JMS_IBM_MQMD_ApplIdentityData", "who");
    message.setStringProperty("JMS_IBM_MQMD_PutApplName", "what");
    send("Q", message);
    assertNotEquals(id("id"), peer.run("get", "Q").get("MsgId"));
    send("queue:///Q?mdWriteEnabled=true", message);
    assertFields(peer.run("get", "Q"), "MsgId=" + id("id"), "ApplIdentityData=");
    send("queue:///Q?mdWriteEnabled=true&mdMessageContext=1", message);
    Map<String, String> identity = peer.run("get", "Q");
    assertEquals("who", identity.get("ApplIdentityData"));
    assertNotEquals("what", identity.get("PutApplName"));
    send("queue:///Q?mdWriteEnabled=true&mdMessageContext=2", message);
    assertFields(peer.run("get", "Q"), "ApplIdentityData=who", "PutApplName=what");
  }

  @ParameterizedTest
  @CsvSource({"order-7,6f726465722d37", "ID:0a0b,0a0b"})
  void aSubscriberSeesThePublishersCorrelationIdUnderEachPattern(String correlationId, String bytes)
      throws Exception {
    manager.mqsc("DEFINE QLOCAL(CHOSEN) REPLACE\nDEFINE QLOCAL(PUBLISHERS) REPLACE");
    TextMessage message = session.createTextMessage("price");
    message.setJMSCorrelationID(correlationId);
    Map<String, String> got;
    try (MessageProducer producer = session.createProducer(session.createTopic("prices/fruit"))) {
      got = peer.run(() -> producer.send(message), "subscribe", "prices/#");
    }
    assertTrue(got.get("generated SubCorrelId").startsWith(hex("AMQ ")), got.toString());
    assertFields(
        got,
        "generated CorrelId=" + got.get("generated SubCorrelId"),
        "chosen CorrelId=" + id("chosen"),
        "publishers CorrelId=" + bytes + "0".repeat(48 - bytes.length()),
        "generated JMSCorrelationID=" + correlationId,
        "chosen JMSCorrelationID=" + correlationId,
        "publishers JMSCorrelationID=" + correlationId);
  }

  private static void assertFields(Map<String, String> got, String... fields) {
    for (String field : fields) {
      String name = field.substring(0, field.indexOf('='));
      assertEquals(field, name + "=" + got.get(name), got.toString());
    }
  }
}
