package com.ibm.mq.headers.pcf;

import static com.ibm.mq.constants.MQConstants.MQCA_Q_NAME;
import static com.ibm.mq.constants.MQConstants.MQCFH_VERSION_3;
import static com.ibm.mq.constants.MQConstants.MQCFOP_EQUAL;
import static com.ibm.mq.constants.MQConstants.MQCFOP_LESS;
import static com.ibm.mq.constants.MQConstants.MQCFOP_LIKE;
import static com.ibm.mq.constants.MQConstants.MQCMD_INQUIRE_Q;
import static com.ibm.mq.constants.MQConstants.MQCMD_NONE;
import static com.ibm.mq.constants.MQConstants.MQENC_NORMAL;
import static com.ibm.mq.constants.MQConstants.MQENC_REVERSED;
import static com.ibm.mq.constants.MQConstants.MQRCCF_CFIN_PARM_ID_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRCCF_CFST_PARM_ID_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_INSUFFICIENT_DATA;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.MQMessage;
import com.ibm.mq.headers.MQDataException;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class PCFMessageTest {
  private static PCFMessage everyType() {
    PCFMessage pcf = new PCFMessage(MQCMD_INQUIRE_Q);
    pcf.addParameter(1, 7);
    pcf.addParameter(2, new int[] {1, -2});
    pcf.addParameter(3, Long.MIN_VALUE);
    pcf.addParameter(4, new long[] {5});
    pcf.addParameter(5, "héllo");
    pcf.addParameter(6, new String[] {"ab", "cd"});
    pcf.addParameter(7, new byte[] {1, 2, 3});
    pcf.addFilterParameter(8, MQCFOP_LESS, 3);
    pcf.addFilterParameter(9, MQCFOP_LIKE, "A*");
    pcf.addFilterParameter(10, MQCFOP_EQUAL, new byte[] {9});
    MQCFGR group = new MQCFGR();
    group.addParameter(11, "in");
    pcf.addParameter(group);
    return pcf;
  }

  private static MQMessage written(PCFMessage pcf, int encoding, int ccsid) throws IOException {
    MQMessage message = new MQMessage();
    message.encoding = encoding;
    message.characterSet = ccsid;
    pcf.write(message);
    message.seek(0);
    return message;
  }

  @Test
  void everyTypeSurvivesEachRepresentation() throws Exception {
    for (int encoding : new int[] {MQENC_NORMAL, MQENC_REVERSED}) {
      for (int ccsid : new int[] {1208, 37}) {
        PCFMessage read = new PCFMessage(written(everyType(), encoding, ccsid));
        assertEquals(
            Collections.list(everyType().getParameters()), Collections.list(read.getParameters()));
        assertEquals(MQCFH_VERSION_3, read.getVersion());
      }
    }
  }

  @Test
  void aStringIsAlignedAndKeepsItsLength() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new MQCFST(MQCA_Q_NAME, "Q").write(new DataOutputStream(bytes));
    assertEquals(
        "00000004" + "00000018" + "000007e0" + "00000000" + "00000001" + "51000000",
        HexFormat.of().formatHex(bytes.toByteArray()));
  }

  @Test
  void aMissingParameterHasTheReasonOfItsType() {
    assertNull(everyType().getParameterValue(99));
    assertEquals(
        MQRCCF_CFIN_PARM_ID_ERROR,
        assertThrows(PCFException.class, () -> everyType().getIntParameterValue(5)).reasonCode);
    assertEquals(
        MQRCCF_CFST_PARM_ID_ERROR,
        assertThrows(PCFException.class, () -> everyType().getStringParameterValue(99)).reasonCode);
  }

  @Test
  void groupsHaveALimit() throws Exception {
    PCFMessage pcf = new PCFMessage(MQCMD_NONE);
    PCFContent outer = pcf;
    for (int i = 0; i < 65; i++) {
      MQCFGR inner = new MQCFGR();
      outer.addParameter(inner);
      outer = inner;
    }
    MQMessage message = written(pcf, MQENC_NORMAL, 1208);
    assertThrows(MQDataException.class, () -> new PCFMessage(message));
  }

  @Test
  void everyCutIsRefusedInBothPackages() throws Exception {
    for (int length = 0; length < everyType().size(); length++) {
      MQMessage message = written(everyType(), MQENC_NORMAL, 1208);
      message.resizeBuffer(length);
      assertEquals(
          MQRC_INSUFFICIENT_DATA,
          assertThrows(MQDataException.class, () -> new PCFMessage(message)).reasonCode);
      message.seek(0);
      assertEquals(
          MQRC_INSUFFICIENT_DATA,
          assertThrows(MQException.class, () -> new com.ibm.mq.pcf.PCFMessage(message)).reasonCode);
    }
  }

  @Test
  void aWildNumberGivesOnlyTheDeclaredExceptions() throws Exception {
    int refused = 0;
    for (int offset = 0; offset < everyType().size(); offset += 4) {
      for (int number : new int[] {-1, 0, 13, 100_000_000, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
        MQMessage message = written(everyType(), MQENC_NORMAL, 1208);
        message.seek(offset);
        message.writeInt(number);
        message.seek(0);
        try {
          new PCFMessage(message).size();
        } catch (MQDataException | IOException e) {
          refused++;
        }
      }
    }
    assertTrue(refused > 100, "only " + refused + " were refused");
  }

  @Test
  void parametersHaveNames() {
    assertEquals("MQCA_Q_NAME", new MQCFST(MQCA_Q_NAME, "").getParameterName());
    assertEquals("MQIA_MAX_Q_DEPTH", PCFConstants.lookupParameter(15));
    assertEquals("MQCMD_INQUIRE_Q", PCFConstants.lookupCommand(MQCMD_INQUIRE_Q));
  }
}
