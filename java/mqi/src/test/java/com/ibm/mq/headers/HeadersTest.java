package com.ibm.mq.headers;

import static com.ibm.mq.constants.MQConstants.MQCIH_LENGTH_1;
import static com.ibm.mq.constants.MQConstants.MQCIH_LENGTH_2;
import static com.ibm.mq.constants.MQConstants.MQDLH_LENGTH_1;
import static com.ibm.mq.constants.MQConstants.MQENC_REVERSED;
import static com.ibm.mq.constants.MQConstants.MQEPH_LENGTH_1;
import static com.ibm.mq.constants.MQConstants.MQFMT_DEAD_LETTER_HEADER;
import static com.ibm.mq.constants.MQConstants.MQFMT_RF_HEADER_2;
import static com.ibm.mq.constants.MQConstants.MQFMT_XMIT_Q_HEADER;
import static com.ibm.mq.constants.MQConstants.MQIIH_LENGTH_1;
import static com.ibm.mq.constants.MQConstants.MQMDE_LENGTH_2;
import static com.ibm.mq.constants.MQConstants.MQMD_LENGTH_1;
import static com.ibm.mq.constants.MQConstants.MQMD_LENGTH_2;
import static com.ibm.mq.constants.MQConstants.MQRC_HEADER_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_INSUFFICIENT_DATA;
import static com.ibm.mq.constants.MQConstants.MQRC_RFH_ERROR;
import static com.ibm.mq.constants.MQConstants.MQTMC2_LENGTH_2;
import static com.ibm.mq.constants.MQConstants.MQWIH_LENGTH_1;
import static com.ibm.mq.constants.MQConstants.MQXQH_LENGTH_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQMessage;
import com.ibm.mq.headers.pcf.MQEPH;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeadersTest {
  private static MQMessage chain() throws IOException {
    MQMessage message = new MQMessage();
    message.format = MQFMT_DEAD_LETTER_HEADER;
    MQDLH dead = new MQDLH();
    dead.setDestQName("ORDERS");
    dead.setEncoding(MQENC_REVERSED);
    dead.setCodedCharSetId(500);
    MQRFH rules = new MQRFH();
    rules.addNameValuePair("say", "a \"b\"");
    MQRMH reference = new MQRMH();
    reference.setSrcNameData("a.txt");
    MQRFH2 folders = new MQRFH2();
    folders.setFieldValue("usr", "n", 1);
    MQHeaderList list =
        new MQHeaderList(new MQHeader[] {dead, new MQXQH(), rules, reference, folders});
    list.setBody("body");
    list.updateHeaderChaining();
    list.write(message, true);
    message.seek(0);
    return message;
  }

  private static MQRFH2 withFolder(String xml) throws IOException {
    MQRFH2 header = new MQRFH2();
    header.setFolderStrings(new String[] {xml});
    return header;
  }

  @Test
  void eachHeaderHasItsLengthInC() throws Exception {
    Map<MQHeader, Integer> lengths =
        Map.of(
            new MQCIH(),
            MQCIH_LENGTH_2,
            new MQDLH(),
            MQDLH_LENGTH_1,
            new MQIIH(),
            MQIIH_LENGTH_1,
            new MQMD(),
            MQMD_LENGTH_2,
            new MQMD1(),
            MQMD_LENGTH_1,
            new MQMDE(),
            MQMDE_LENGTH_2,
            new MQTMC2(),
            MQTMC2_LENGTH_2,
            new MQWIH(),
            MQWIH_LENGTH_1,
            new MQXQH(),
            MQXQH_LENGTH_1,
            new MQEPH(),
            MQEPH_LENGTH_1);
    for (var each : lengths.entrySet()) {
      MQMessage message = new MQMessage();
      assertEquals(each.getValue(), each.getKey().write(message), each.getKey().type());
      message.seek(0);
      assertEquals(each.getValue(), each.getKey().read(message), each.getKey().type());
    }
  }

  @Test
  void anOlderVersionIsShorter() {
    MQCIH header = new MQCIH();
    header.setVersion(1);
    assertEquals(MQCIH_LENGTH_1, header.getStrucLength());
  }

  @Test
  void aChainChangesItsEncodingOnTheWay() throws Exception {
    MQHeaderList list = new MQHeaderList(chain(), true);
    assertEquals("ORDERS", ((MQDLH) list.get(0)).getDestQName().strip());
    assertEquals(500, ((MQXQH) list.get(1)).characterSet());
    assertEquals("a \"b\"", ((MQRFH) list.get(2)).getNameValuePairs().get(0).getValue());
    assertEquals("a.txt", ((MQRMH) list.get(3)).getSrcNameData());
    assertEquals(1, ((MQRFH2) list.get(list.indexOf("MQRFH2"))).getFieldValue("usr", "n"));
    assertEquals("body", list.getBody());
    list.remove(0);
    assertEquals(MQFMT_XMIT_Q_HEADER, list.getFormat());
  }

  @Test
  void foldersAreWrittenPadded() throws Exception {
    MQRFH2 header = new MQRFH2();
    header.setFieldValue("usr", "a", "<é>");
    header.setFieldValue("usr", "b", true);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    header.write(new DataOutputStream(bytes));
    String folder = "<usr><a>&lt;é&gt;</a><b dt=\"boolean\">1</b></usr>   ";
    assertEquals(folder, new String(bytes.toByteArray(), 40, bytes.size() - 40, UTF_8));
    assertEquals(52, ByteBuffer.wrap(bytes.toByteArray()).getInt(36));
    assertEquals(bytes.size(), header.getStrucLength());
  }

  @Test
  void aFolderThatIsOnlyReadKeepsItsText() throws Exception {
    String xml = "<usr> <n dt='i8'>5</n><n dt='r8'>1.5</n><z xsi:nil='true'/><g><x>1</x></g></usr>";
    MQRFH2 header = withFolder(xml);
    assertEquals(List.of(5L, 1.5), header.getFieldValues("usr", "n"));
    assertNull(header.getFieldValue("usr", "z"));
    assertEquals(xml, header.getFolderContent("usr"));
    header.setFieldValue("usr", "n", null);
    header.getFolder("usr", false).getElement("g").setValue("x", (short) 2);
    assertEquals(
        "<usr><z xsi:nil=\"true\"></z><g><x dt=\"i2\">2</x></g></usr>",
        header.getFolderContent("usr"));
  }

  @Test
  void noEntityIsFetched(@TempDir Path folder) throws Exception {
    Path secret = Files.writeString(folder.resolve("secret"), "hidden");
    MQRFH2 header =
        withFolder(
            "<!DOCTYPE usr [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]><usr><a>&e;</a></usr>");
    assertTrue(
        assertThrows(IOException.class, header::getFolders).getMessage().contains("DOCTYPE"));
  }

  @Test
  void aFolderMayNotBeDeepOrUnclosed() throws Exception {
    for (String xml : List.of("<a>".repeat(65) + "</a>".repeat(65), "<usr><a></usr>", "")) {
      assertThrows(IOException.class, withFolder(xml)::getFolders);
    }
  }

  @Test
  void otherDataIsNotTakenForAHeader() throws Exception {
    MQMessage message = new MQMessage();
    new MQRFH().write(message);
    message.seek(0);
    assertEquals(
        MQRC_RFH_ERROR, assertThrows(MQDataException.class, () -> new MQRFH2(message)).reasonCode);
    message.seek(30);
    assertEquals(
        MQRC_INSUFFICIENT_DATA,
        assertThrows(MQDataException.class, () -> new MQDLH(message)).reasonCode);
  }

  @Test
  void aChainHasALimit() throws Exception {
    MQMessage message = new MQMessage();
    MQRFH2 header = new MQRFH2();
    message.format = MQFMT_RF_HEADER_2;
    header.setFormat(MQFMT_RF_HEADER_2);
    for (int i = 0; i < 66; i++) {
      header.write(message);
    }
    message.seek(0);
    assertEquals(
        MQRC_HEADER_ERROR,
        assertThrows(MQDataException.class, () -> new MQHeaderList(message)).reasonCode);
  }

  @Test
  void damageGivesOnlyTheDeclaredExceptions() throws Exception {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      MQMessage message = chain();
      message.seek(random.nextInt(message.getMessageLength()) & ~3);
      message.writeInt(random.nextBoolean() ? random.nextInt() : random.nextInt(64) - 8);
      message.seek(0);
      try {
        for (Object header : new MQHeaderList(message, true)) {
          if (header instanceof MQRFH2 folders) {
            folders.getFolders();
          }
        }
      } catch (MQDataException | IOException e) {
        refused++;
      }
    }
    assertTrue(refused > 100, "only " + refused + " were refused");
  }

  @Test
  void passwordsAreNotShown() {
    MQSAPH header = new MQSAPH();
    header.setPassword("sesame");
    assertFalse(header.toString().contains("sesame"));
    assertEquals("sesame  ", header.getPassword());
  }

  @Test
  void sizesAreWhatIsWritten() {
    assertEquals(
        List.of(MQXQH.SIZE, MQSAPH.SIZE, MQRFH2.SIZE),
        List.of(new MQXQH().size(), new MQSAPH().size(), new MQRFH2().size()));
  }

  @Test
  void ccsidsConvertText() throws IOException {
    assertEquals("A", Charsets.convert(new byte[] {0x41, 0}, 1200, MQENC_REVERSED));
    assertEquals((byte) 0xc1, CCSID.convert("A", 37)[0]);
    assertEquals(1208, CCSID.getCCSID(CCSID.getCodepage(1208)));
  }
}
