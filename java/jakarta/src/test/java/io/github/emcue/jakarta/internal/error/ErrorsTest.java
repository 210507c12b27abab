package io.github.emcue.jakarta.internal.error;

import static com.ibm.mq.constants.CMQC.MQRC_HOST_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_NONE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.INSERT_REASON;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.msg.client.jakarta.jms.JmsExceptionDetail;
import io.github.emcue.internal.protocol.Result;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsTest {
  @ParameterizedTest
  @CsvSource({
    "CONNECT, 2538, JMSWMQ0018, DetailedJMS",
    "CONNECT, 2035, JMSWMQ2013, DetailedJMSSecurity",
    "CONNECT, 2271, JMSCC0111, DetailedInvalidClientID",
    "OPEN_QUEUE, 2085, JMSWMQ2008, DetailedInvalidDestination",
    "OPEN_QUEUE, 2035, JMSWMQ2008, DetailedJMSSecurity",
    "PUT, 2053, JMSWMQ2007, DetailedJMS",
    "SUBSCRIBE, 2459, JMSWMQ0026, DetailedInvalidSelector",
    "COMMIT, 2003, JMSCMQ0002, DetailedTransactionRolledBack"
  })
  void aResultGivesItsTypeCodeReasonAndExplanation(
      Action action, int reason, String code, String type) {
    JMSException checked = action.failed("Q%s", Result.fail(reason, "the why"));
    JMSRuntimeException unchecked = Errors.unchecked(checked);
    assertEquals(type + "Exception", checked.getClass().getSimpleName());
    assertEquals(type + "RuntimeException", unchecked.getClass().getSimpleName());
    assertEquals(List.of(code, code), List.of(checked.getErrorCode(), unchecked.getErrorCode()));
    for (Exception e : List.of(checked, unchecked)) {
      assertTrue(e.getMessage().matches(code + ": .*'Q%s'.* the why"), e.getMessage());
      assertSame(checked.getLinkedException(), e.getCause());
      assertEquals(reason, ((MQException) e.getCause()).getReason());
      JmsExceptionDetail detail = (JmsExceptionDetail) e;
      assertEquals("the why", detail.getExplanation());
      assertEquals(String.valueOf(reason), detail.getValue(INSERT_REASON));
      assertTrue(e.toString().endsWith(detail.getUserAction()));
    }
  }

  @Test
  void aSocketsFailureLiesBeneathTheReason() {
    IOException socket = new IOException();
    JMSException e = Action.CONNECT.failed("QM", Result.fail(MQRC_HOST_NOT_AVAILABLE, ""), socket);
    assertSame(socket, e.getCause().getCause());
    assertEquals(MQRC_HOST_NOT_AVAILABLE, Errors.reason(e));
  }

  @Test
  void aProblemHasNoReason() {
    var e =
        assertThrows(
            jakarta.jms.IllegalStateRuntimeException.class,
            () ->
                Errors.run(
                    () -> {
                      throw Problem.SESSION_CLOSED.exception("It is closed.");
                    }));
    assertEquals("JMSCC0020: It is closed.", e.getMessage());
    assertEquals(MQRC_NONE, Errors.reason(e));
  }
}
