package io.github.emcue.tests.mqi;

import static com.ibm.mq.constants.MQConstants.MQENC_NATIVE;
import static com.ibm.mq.constants.MQConstants.MQENC_REVERSED;
import static com.ibm.mq.constants.MQConstants.MQFMT_RF_HEADER_2;
import static com.ibm.mq.constants.MQConstants.MQFMT_STRING;
import static com.ibm.mq.constants.MQConstants.MQGMO_CONVERT;
import static com.ibm.mq.constants.MQConstants.MQGMO_NO_WAIT;
import static com.ibm.mq.constants.MQConstants.MQGMO_PROPERTIES_FORCE_MQRFH2;
import static com.ibm.mq.constants.MQConstants.MQGMO_WAIT;
import static com.ibm.mq.constants.MQConstants.MQOO_INPUT_SHARED;
import static com.ibm.mq.constants.MQConstants.MQRC_Q_FULL;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.ibm.mq.MQMessage;
import com.ibm.mq.headers.MQDLH;
import com.ibm.mq.headers.MQHeader;
import com.ibm.mq.headers.MQHeaderIterator;
import com.ibm.mq.headers.MQHeaderList;
import com.ibm.mq.headers.MQRFH;
import com.ibm.mq.headers.MQRFH2;
import com.ibm.mq.headers.MQTM;
import com.ibm.mq.headers.MQXQH;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each test has the Go side read what the Java classes wrote, or the other way round. */
class HeaderExchangeTest extends Connected {
  @Test
  void foldersBecomeProperties() throws Exception {
    MQRFH2 header = new MQRFH2();
    header.setFormat(MQFMT_STRING);
    Map<String, Object> values =
        Map.of("s", "<é&>\r\n", "b", true, "i", 3, "l", 4L, "d", 1.5, "h", (short) 2);
    for (var value : values.entrySet()) {
      header.setFieldValue("usr", value.getKey(), value.getValue());
    }
    MQMessage message = new MQMessage();
    message.format = MQFMT_RF_HEADER_2;
    header.write(message);
    message.writeString("body");
    queue.put(message);
    MQMessage got = get(queue, MQGMO_NO_WAIT);
    for (var value : values.entrySet()) {
      assertEquals(value.getValue(), got.getObjectProperty(value.getKey()));
    }
    assertEquals("body", textOf(got));
  }

  @Test
  void propertiesBecomeFolders() throws Exception {
    MQMessage message = text("body");
    message.setStringProperty("s", "<é&>\r\n");
    message.setIntProperty("i", 3);
    message.setBytesProperty("x", new byte[] {-1});
    message.setObjectProperty("nothing", null);
    queue.put(message);
    MQMessage got = get(queue, MQGMO_PROPERTIES_FORCE_MQRFH2);
    MQRFH2 header = new MQRFH2(got);
    assertEquals("<é&>\r\n", header.getStringFieldValue("usr", "s"));
    assertEquals(3, header.getFieldValue("usr", "i"));
    assertArrayEquals(new byte[] {-1}, (byte[]) header.getFieldValue("usr", "x"));
    assertNull(header.getFieldValue("usr", "nothing"));
    assertEquals(got.getDataOffset(), header.getStrucLength());
    assertEquals("body", textOf(got));
  }

  @Test
  void aChainIsConvertedToEbcdic() throws Exception {
    MQDLH dead = new MQDLH();
    dead.setReason(MQRC_Q_FULL);
    dead.setDestQName("ORDERS");
    dead.setEncoding(MQENC_NATIVE);
    dead.setCodedCharSetId(1208);
    MQRFH rules = new MQRFH();
    rules.setCodedCharSetId(1208);
    rules.addNameValuePair("a", "b c");
    MQHeaderList list = new MQHeaderList(new MQHeader[] {dead, rules});
    list.setBody("é");
    MQMessage message = new MQMessage();
    message.format = list.updateHeaderChaining();
    list.write(message, true);
    queue.put(message);
    MQMessage got = new MQMessage();
    got.characterSet = 500;
    got.encoding = MQENC_REVERSED;
    queue.get(got, getting(MQGMO_CONVERT));
    assertEquals(0xc4, got.readUnsignedByte());
    got.seek(0);
    MQHeaderIterator headers = new MQHeaderIterator(got);
    assertEquals(MQRC_Q_FULL, headers.nextHeader().getValue("Reason"));
    assertEquals("b c", ((MQRFH) headers.nextHeader()).getNameValuePairs().get(0).getValue());
    assertEquals("é", headers.getBody());
  }

  @Test
  void aTransmissionHeaderIsRead() throws Exception {
    qm.mqsc("DEFINE QLOCAL(X) USAGE(XMITQ)\nDEFINE QREMOTE(R) RNAME(FAR) RQMNAME(QM2) XMITQ(X)");
    MQMessage sent = text("body");
    connection.put("R", sent);
    MQHeaderList list =
        new MQHeaderList(get(connection.accessQueue("X", MQOO_INPUT_SHARED), MQGMO_NO_WAIT), true);
    MQXQH header = (MQXQH) list.get(0);
    assertEquals("FAR", header.getRemoteQName().strip());
    MQMessage original = new MQMessage();
    header.getMsgDesc().copyTo(original);
    assertArrayEquals(sent.messageId, original.messageId);
    assertEquals(sent.putDateTime, original.putDateTime);
    assertEquals("body", list.getBody());
  }

  @Test
  void aTriggerMessageIsRead() throws Exception {
    qm.mqsc("DEFINE PROCESS(P) APPLICID('run')\nDEFINE QLOCAL(T) TRIGGER INITQ(Q) PROCESS(P)");
    connection.put("T", text("a"));
    MQTM trigger = new MQTM(get(queue, MQGMO_WAIT));
    assertEquals(
        List.of("T", "run"), List.of(trigger.getQName().strip(), trigger.getApplId().strip()));
  }
}
