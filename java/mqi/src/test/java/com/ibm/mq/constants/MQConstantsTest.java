package com.ibm.mq.constants;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class MQConstantsTest {
  @Test
  void namesAValue() {
    assertEquals("MQRC_NOT_AUTHORIZED", MQConstants.lookupReasonCode(2035));
    assertEquals("MQRCCF_COMMAND_FAILED", MQConstants.lookupReasonCode(3008));
    assertEquals("123456", MQConstants.lookupReasonCode(123456));
    assertEquals("MQCC_WARNING", MQConstants.lookupCompCode(1));
    assertEquals(
        "MQCA_REPOSITORY_NAME/MQRC_NOT_AUTHORIZED", MQConstants.lookup(2035, "MQ(CA|RC)_.*"));
    assertEquals("MQFMT_STRING", MQConstants.lookup("MQSTR   ", null));
    assertEquals("MQMI_NONE", MQConstants.lookup(new byte[24], "MQMI_.*"));
    assertNull(MQConstants.lookup(2035, "MQOO_.*"));
  }

  @Test
  void findsANamesValue() {
    assertEquals(16, MQConstants.getIntValue("MQOO_OUTPUT"));
    assertEquals(273, MQConstants.getValue("MQENC_NATIVE"));
    assertEquals("hostname", MQConstants.getValue("HOST_NAME_PROPERTY"));
    assertThrows(NoSuchElementException.class, () -> MQConstants.getIntValue("MQFMT_STRING"));
  }

  @Test
  void decodesOptions() {
    assertEquals("MQOO_INQUIRE | MQOO_OUTPUT", MQConstants.decodeOptions(48, "MQOO_.*"));
  }
}
