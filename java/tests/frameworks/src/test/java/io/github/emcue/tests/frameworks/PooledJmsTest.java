package io.github.emcue.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.emcue.junit.Fault;
import io.github.emcue.junit.QueueManager;
import io.github.emcue.junit.WithQueueManager;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Session;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

@WithQueueManager(mqsc = "DEFINE QLOCAL(A)")
class PooledJmsTest {
  private final JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();

  @BeforeEach
  void fillThePool(ConnectionFactory factory) {
    pool.setConnectionFactory(factory);
  }

  @AfterEach
  void emptyThePool() {
    pool.stop();
  }

  @Test
  void aConnectionAndItsSessionAreUsedAgain(QueueManager qm) {
    send("first");
    qm.inject(Fault.on("MQCONN").reason(2059));
    send("second");
    assertThat(qm.depth("A")).isEqualTo(2);
    assertThat(qm.pendingFaults()).isOne();
  }

  @Test
  void aSessionGoesBackWithItsWorkRolledBack(QueueManager qm) throws JMSException {
    for (boolean commit : new boolean[] {false, true}) {
      try (Connection connection = pool.createConnection();
          Session session = connection.createSession(Session.SESSION_TRANSACTED)) {
        session.createProducer(session.createQueue("A")).send(session.createMessage());
        if (commit) {
          session.commit();
        }
      }
    }
    assertThat(qm.depth("A")).isOne();
  }

  @Test
  void aTemporaryQueueGoesWithTheBorrowedConnection(QueueManager qm) throws JMSException {
    String name;
    try (JMSContext context = pool.createContext()) {
      name = context.createTemporaryQueue().getQueueName().replaceAll(".*/|\\?.*", "");
      assertThat(qm.mqsc("DISPLAY QLOCAL(*)")).contains(name);
    }
    assertThat(qm.mqsc("DISPLAY QLOCAL(*)")).doesNotContain(name);
  }

  @Test
  void aBrokenConnectionIsReplaced(QueueManager qm) throws JMSException {
    qm.inject(Fault.on("MQPUT").breakBefore());
    assertThatThrownBy(() -> send("lost")).isInstanceOf(JMSRuntimeException.class);
    // The pool learns of the break from the exception listener, on another thread.
    await().ignoreException(JMSRuntimeException.class).untilAsserted(() -> send("kept"));
    try (JMSContext context = pool.createContext()) {
      assertThat(
              context
                  .createConsumer(context.createQueue("A"))
                  .receive(30_000)
                  .getBody(String.class))
          .isEqualTo("kept");
    }
  }

  private void send(String text) {
    try (JMSContext context = pool.createContext()) {
      context.createProducer().send(context.createQueue("A"), text);
    }
  }
}
