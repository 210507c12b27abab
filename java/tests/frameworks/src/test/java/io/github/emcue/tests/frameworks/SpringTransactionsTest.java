package io.github.emcue.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.junit.Fault;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jms.connection.JmsTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class SpringTransactionsTest extends ServiceFixture {
  @Autowired private Service.Listeners listeners;
  @Autowired private JmsTransactionManager transactions;

  @Test
  void aPoisonMessageIsRolledBackToTheBackoutQueue() {
    jms.convertAndSend("ORDERS", "poison");
    assertThat(jms.receiveAndConvert("ORDERS.BACKOUT")).isEqualTo("poison");
    assertThat(listeners.poisonDeliveries).containsExactly(1, 2, 3);
    assertThat(QM.depth("CONFIRMATIONS")).isZero();
  }

  @Test
  void aTransactionSendsAllOrNothing() {
    for (String text : List.of("rolled back", "committed")) {
      new TransactionTemplate(transactions)
          .executeWithoutResult(
              status -> {
                jms.convertAndSend("PLAIN", text);
                jms.convertAndSend("PLAIN", text);
                if (text.equals("rolled back")) {
                  status.setRollbackOnly();
                }
              });
    }
    assertThat(jms.receiveAndConvert("PLAIN")).isEqualTo("committed");
    assertThat(jms.receiveAndConvert("PLAIN")).isEqualTo("committed");
    assertThat(QM.depth("PLAIN")).isZero();
  }

  @Test
  void aFailedPutIsTriedAgain() {
    assertEachOrderIsConfirmedOnce(
        Fault.on("MQPUT").queue("CONFIRMATIONS").skip(5).reason(CMQC.MQRC_Q_FULL));
  }

  @Test
  void theListenersRecoverFromABrokenConnection() {
    assertEachOrderIsConfirmedOnce(Fault.on("MQPUT").queue("CONFIRMATIONS").skip(5).breakAfter());
  }

  private void assertEachOrderIsConfirmedOnce(Fault fault) {
    List<String> orders = IntStream.range(0, 20).mapToObj(Integer::toString).toList();
    QM.inject(fault);
    // One transaction, so that the sends are over before the fault can break their connection.
    new TransactionTemplate(transactions)
        .executeWithoutResult(status -> orders.forEach(o -> jms.convertAndSend("ORDERS", o)));
    await().atMost(Duration.ofMinutes(1)).until(() -> QM.depth("CONFIRMATIONS") >= orders.size());
    assertThat(QM.pendingFaults()).isZero();
    assertThat(orders.stream().map(unused -> jms.receiveAndConvert("CONFIRMATIONS")).toList())
        .containsExactlyInAnyOrderElementsOf(orders);
    assertThat(QM.depth("ORDERS")).isZero();
    assertThat(QM.depth("CONFIRMATIONS")).isZero();
  }
}
