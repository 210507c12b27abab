package io.github.emcue.tests.ibm;

import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_GET_INHIBITED;
import static com.ibm.mq.constants.CMQC.MQRC_Q_FULL;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECTED;
import static com.ibm.mq.constants.CMQC.MQRC_RECONNECTING;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.ASYNC_EXCEPTIONS_ALL;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.WMQ_CLIENT_RECONNECT;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.junit.Fault;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class SessionFaultsTest extends SessionFixture {
  private final BlockingQueue<JMSException> alarms = new LinkedBlockingQueue<>();

  @Test
  void aCommitThatIsBackedOutSaysSo() throws JMSException {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    send(transacted, out, "lost");
    qm.inject(Fault.on("MQCMIT").reason(MQRC_BACKED_OUT));
    assertThrows(TransactionRolledBackException.class, transacted::commit);
    send(transacted, out, "kept");
    transacted.commit();
    assertEquals(1, qm.depth("OUT"));
  }

  @Test
  void aCommitWithNoAnswerSaysThatItsOutcomeIsUnknown() throws JMSException {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    send(transacted, out, "a");
    qm.inject(Fault.on("MQCMIT").breakAfter());
    JMSException thrown = assertReason(MQRC_CONNECTION_BROKEN, transacted::commit);
    assertFalse(thrown instanceof TransactionRolledBackException);
    assertTrue(thrown.getMessage().contains("may or may not"), thrown::getMessage);
    assertEquals(1, qm.depth("OUT"));
  }

  @Test
  void halfATransactionIsNeverCommitted() throws JMSException {
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    send(transacted, out, "first half");
    qm.inject(Fault.on("MQPUT").reason(MQRC_BACKED_OUT));
    assertThrows(TransactionRolledBackException.class, () -> send(transacted, out, "refused"));
    send(transacted, out, "second half");
    assertThrows(TransactionRolledBackException.class, transacted::commit);
    assertEquals(0, qm.depth("OUT"));
  }

  @Test
  void aReceiveWhoseAnswerIsLostKeepsAPersistentMessage() throws JMSException {
    send(in, "a");
    MessageConsumer consumer = connection.createSession().createConsumer(in);
    qm.inject(Fault.on("MQGET").breakAfter());
    assertReason(MQRC_CONNECTION_BROKEN, () -> next(consumer));
    assertEquals("a", text(next(session.createConsumer(in))));
  }

  @Test
  void aReceiveIsNotLostWithItsAcknowledgementsAnswer() throws JMSException {
    send(in, "a");
    qm.inject(Fault.on("MQCMIT").breakAfter());
    assertEquals("a", text(next(session.createConsumer(in))));
    assertEquals(0, qm.pendingFaults());
  }

  @Test
  void aListenersMessageSurvivesABreak() throws JMSException {
    Session listening = connection.createSession();
    MessageProducer producer = listening.createProducer(out);
    send(in, "a");
    qm.inject(Fault.on("MQPUT").queue("OUT").breakBefore());
    listening.createConsumer(in).setMessageListener(m -> Errors.run(() -> producer.send(m)));
    eventually("the listener sent", () -> qm.pendingFaults() == 0);
    assertTrue(next(session.createConsumer(in)).getJMSRedelivered());
  }

  @Test
  void anIdleConnectionHearsOnceOfItsEnd() throws Exception {
    connection.createSession().createConsumer(in).setMessageListener(message -> {});
    connection.setExceptionListener(alarms::add);
    qm.close();
    assertEquals("JMSWMQ1107", take(alarms).getErrorCode());
    assertThrows(JMSException.class, () -> send(out, "a"));
    connection.close();
    assertEquals(List.of(), List.copyOf(alarms));
  }

  @Test
  void quiescingEndsAReceiveAndIsReported() throws Exception {
    connection.setExceptionListener(alarms::add);
    MessageConsumer consumer = session.createConsumer(in);
    Path endmqm = Path.of(System.getenv("EMCUE_TEST_PREFIX"), "bin", "endmqm");
    ProcessBuilder command = new ProcessBuilder(endmqm.toString(), "-c", qm.name());
    command.environment().putAll(qm.environment());
    Process process = command.start();
    try {
      assertReason(MQRC_Q_MGR_QUIESCING, () -> next(consumer));
      assertEquals(MQRC_Q_MGR_QUIESCING, Errors.reason(take(alarms)));
    } finally {
      connection.close();
      assertTrue(process.waitFor(DEADLINE, MILLISECONDS));
    }
  }

  @Test
  void reconnectionIsReportedOnlyIfAllIsAskedFor() throws Exception {
    factory.setClientReconnectOptions(WMQ_CLIENT_RECONNECT);
    BlockingQueue<JMSException> byDefault = new LinkedBlockingQueue<>();
    for (BlockingQueue<JMSException> heard : List.of(byDefault, alarms)) {
      Connection reconnecting = connect();
      reconnecting.setExceptionListener(heard::add);
      Session its = reconnecting.createSession();
      qm.inject(Fault.on("MQOPEN").breakBefore());
      send(its, its.createTemporaryQueue(), "a");
      factory.setIntProperty(ASYNC_EXCEPTIONS, ASYNC_EXCEPTIONS_ALL);
    }
    assertEquals(MQRC_RECONNECTING, Errors.reason(take(alarms)));
    assertEquals(MQRC_RECONNECTED, Errors.reason(take(alarms)));
    assertEquals(List.of(), List.copyOf(byDefault));
  }

  @Test
  void anExceptionListenerMayCloseTheConnection() throws Exception {
    connection.setExceptionListener(
        alarm -> {
          Errors.run(connection::close);
          alarms.add(alarm);
        });
    qm.inject(Fault.on("MQPUT").breakBefore());
    assertThrows(JMSException.class, () -> send(out, "a"));
    assertEquals(MQRC_CONNECTION_BROKEN, Errors.reason(take(alarms)));
    assertThrows(IllegalStateException.class, connection::createSession);
  }

  @Test
  void aListenerOutlastsAnInhibitedQueueAndHoldsUpNoOther() throws Exception {
    factory.setIntProperty(ASYNC_EXCEPTIONS, ASYNC_EXCEPTIONS_ALL);
    Connection told = connect();
    told.setExceptionListener(alarms::add);
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    Session listening = told.createSession();
    listening.createConsumer(in).setMessageListener(message -> seen.add(text(message)));
    listening.createConsumer(out).setMessageListener(message -> seen.add(text(message)));
    qm.mqsc("ALTER QLOCAL(IN) GET(DISABLED)");
    assertEquals(MQRC_GET_INHIBITED, Errors.reason(take(alarms)));
    send(in, "held");
    send(out, "free");
    assertEquals("free", take(seen));
    qm.mqsc("ALTER QLOCAL(IN) GET(ENABLED)");
    assertEquals("held", take(seen));
  }

  @Test
  void aCompletionListenerHearsOfAFailedPut() throws Exception {
    qm.mqsc("ALTER QLOCAL(OUT) MAXDEPTH(0)");
    BlockingQueue<Object> events = new LinkedBlockingQueue<>();
    CompletionListener listener =
        new CompletionListener() {
          @Override
          public void onCompletion(Message message) {
            events.add("completed");
          }

          @Override
          public void onException(Message message, Exception exception) {
            events.add(Errors.reason(exception));
          }
        };
    session.createProducer(out).send(session.createMessage(), listener);
    assertEquals(MQRC_Q_FULL, take(events));
  }
}
