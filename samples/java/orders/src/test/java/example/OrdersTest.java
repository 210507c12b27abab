package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.junit.Fault;
import io.github.emcue.junit.QueueManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(properties = "spring.jms.template.receive-timeout=30s")
class OrdersTest {
  @RegisterExtension
  static final QueueManager QM = QueueManager.builder().mqscResource("orders.mqsc").build();

  @DynamicPropertySource
  static void connect(DynamicPropertyRegistry registry) {
    QM.springProperties(registry::add);
  }

  @Autowired JmsTemplate jms;

  @Test
  void aFullQueueLosesNoOrder() {
    QM.inject(Fault.on("MQPUT").queue("DEV.CONFIRMATIONS").reason(CMQC.MQRC_Q_FULL));
    jms.convertAndSend("DEV.ORDERS", "3 apples");
    assertEquals("Confirmed: 3 apples", jms.receiveAndConvert("DEV.CONFIRMATIONS"));
    assertEquals(0, QM.pendingFaults());
  }

  @Test
  void aBadOrderGoesToTheBackoutQueue() {
    jms.convertAndSend("DEV.ORDERS", " ");
    assertEquals(" ", jms.receiveAndConvert("DEV.ORDERS.FAILED"));
  }
}
