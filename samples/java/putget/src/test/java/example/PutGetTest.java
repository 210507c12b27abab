package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.junit.Fault;
import io.github.emcue.junit.QueueManager;
import io.github.emcue.junit.WithQueueManager;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSRuntimeException;
import org.junit.jupiter.api.Test;

@WithQueueManager
class PutGetTest {
  @Test
  void theMessageComesBack(ConnectionFactory factory) {
    assertEquals("hello", PutGet.putAndGet(factory, "hello"));
  }

  @Test
  void aFailedGetLeavesTheMessage(QueueManager qm, ConnectionFactory factory) {
    qm.inject(Fault.on("MQGET").reason(CMQC.MQRC_GET_INHIBITED));
    assertThrows(JMSRuntimeException.class, () -> PutGet.putAndGet(factory, "hello"));
    assertEquals(1, qm.depth("DEV.QUEUE.1"));
  }
}
