package com.ibm.msg.client.jakarta.wmq.common.internal;

import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_Q_FULL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.JMSException;
import org.junit.jupiter.api.Test;

class UtilitiesTest {
  @Test
  void idsAreFittedToTheirField() throws JMSException {
    assertEquals("ID:0aff" + "00".repeat(22), WMQUtils.idToString(WMQUtils.stringToId("ID:0AFF")));
    assertEquals("ID:" + "61".repeat(24), WMQUtils.idToString(WMQUtils.stringToId("a".repeat(30))));
  }

  @Test
  void aFullQueueIsNoBrokenConnection() {
    assertTrue(Reason.isConnectionBroken(MQRC_CONNECTION_BROKEN));
    assertFalse(Reason.isConnectionBroken(MQRC_Q_FULL));
  }
}
