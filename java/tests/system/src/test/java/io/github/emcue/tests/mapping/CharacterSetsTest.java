package io.github.emcue.tests.mapping;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.emcue.internal.format.Ccsid;
import jakarta.jms.BytesMessage;
import jakarta.jms.TextMessage;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text must not depend on whether the client or the queue manager converts it. */
class CharacterSetsTest extends Fixture {
  @Test
  void everyByteOfEveryPageAgrees() throws Exception {
    List<String> rows = Files.readAllLines(Path.of("../../../internal/format/charset/pages.tsv"));
    assertTrue(rows.size() > 1);
    byte[] all = new byte[256];
    for (int b = 0; b < all.length; b++) {
      all[b] = (byte) b;
    }
    for (String row : rows.subList(1, rows.size())) {
      int ccsid = Integer.parseInt(row.split("[ \t]", 2)[0]);
      assertAgreement(
          ccsid, new String(all, Ccsid.charset(ccsid, 273)) + "\u0085\u20ac\ud83d\ude00");
      assertEquals(readByQueueManager(ccsid, all), new String(all, Ccsid.charset(ccsid, 273)), row);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1200,a\ud83d\ude00",
    "943,\u65e5\u672c\uff71",
    "954,\u65e5\u672c\uff71",
    "1383,\u4e2d\u6587",
    "1386,\u4e2d\u570b",
    "1392,\u4e2d\ud83d\ude00",
    "950,\u4e2d\u570b",
    "970,\ud55c\uad6d",
    "1363,\ud55c\ub620"
  })
  void commonTextAgreesInWiderSets(int ccsid, String text) throws Exception {
    assertAgreement(ccsid, text);
    assertEquals(text, readByQueueManager(ccsid, text.getBytes(Ccsid.charset(ccsid, 273))));
  }

  private void assertAgreement(int ccsid, String text) throws Exception {
    Charset charset = Ccsid.charset(ccsid, 273);
    send("queue:///Q?targetClient=1", session.createTextMessage(text));
    BytesMessage converted =
        receive(
            "queue:///Q?messageBody=1&receiveConversion=2&receiveCCSID=" + ccsid,
            BytesMessage.class);
    assertArrayEquals(converted.getBody(byte[].class), text.getBytes(charset), charset.name());
  }

  private String readByQueueManager(int ccsid, byte[] data) throws Exception {
    BytesMessage message = session.createBytesMessage();
    message.writeBytes(data);
    message.setStringProperty("JMS_IBM_Format", "MQSTR");
    send("queue:///Q?targetClient=1&CCSID=" + ccsid, message);
    TextMessage converted = receive("queue:///Q?receiveConversion=2", TextMessage.class);
    assertEquals("UTF-8", converted.getStringProperty("JMS_IBM_Character_Set"));
    return converted.getText();
  }
}
