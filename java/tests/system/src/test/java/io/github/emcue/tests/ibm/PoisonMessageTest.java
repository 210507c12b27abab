package io.github.emcue.tests.ibm;

import static com.ibm.mq.constants.CMQC.MQDLH_CURRENT_LENGTH;
import static com.ibm.mq.constants.CMQC.MQRC_BACKOUT_THRESHOLD_REACHED;
import static com.ibm.mq.constants.CMQC.MQRC_JMS_FORMAT_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_RESOURCE_PROBLEM;
import static com.ibm.mq.constants.CMQC.MQRO_DISCARD_MSG;
import static com.ibm.mq.constants.CMQC.MQRO_EXCEPTION;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.emcue.junit.Fault;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoisonMessageTest extends SessionFixture {
  private static final String NOWHERE = "ALTER QLOCAL(IN) BOTHRESH(2)\nALTER QMGR DEADQ(' ')";
  private static final String BACKOUT_QUEUE = "ALTER QLOCAL(IN) BOTHRESH(2) BOQNAME(OUT)";
  private static final String DEAD_LETTER_QUEUE =
      "ALTER QLOCAL(IN) BOTHRESH(2)\nALTER QMGR DEADQ(OUT)";

  private Session transacted;

  @BeforeEach
  void createSession() throws JMSException {
    transacted = connection.createSession(SESSION_TRANSACTED);
  }

  private void rollBackTwice(MessageConsumer consumer) throws JMSException {
    for (int i = 0; i < 2; i++) {
      assertEquals("bad", text(next(consumer)));
      transacted.rollback();
    }
  }

  /** Returns the next message as it is stored, with its MQMD in properties. */
  private BytesMessage nextRaw(String queue) throws JMSException {
    Queue raw = session.createQueue("queue:///" + queue + "?messageBody=1&mdReadEnabled=true");
    return (BytesMessage) next(session.createConsumer(raw));
  }

  /** Sends what claims to be a map message, and is not. */
  private void sendDamaged(int deliveryMode) throws JMSException {
    byte[] folder = "<mcd><Msd>jms_map</Msd></mcd>   ".getBytes(UTF_8);
    BytesMessage message = session.createBytesMessage();
    message.writeBytes("RFH ".getBytes(UTF_8));
    for (int field : new int[] {2, 40 + folder.length, 273, 1208}) {
      message.writeInt(field);
    }
    message.writeBytes("MQSTR   ".getBytes(UTF_8));
    for (int field : new int[] {0, 1208, folder.length}) {
      message.writeInt(field);
    }
    message.writeBytes(folder);
    message.writeBytes("<map><elt".getBytes(UTF_8));
    message.setStringProperty("JMS_IBM_Format", "MQHRF2");
    session
        .createProducer(session.createQueue("queue:///IN?targetClient=1"))
        .send(message, deliveryMode, 4, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"IN", "IN.ALIAS"})
  void goesToTheBackoutQueueWhole(String name) throws JMSException {
    qm.mqsc(BACKOUT_QUEUE + "\nDEFINE QALIAS(IN.ALIAS) TARGET(IN)");
    factory.setAppName("sender");
    Session sender = connect().createSession();
    Message sent = sender.createTextMessage("bad");
    sent.setIntProperty("n", 7);
    sender.createProducer(in).send(sent);
    send(in, "good");
    MessageConsumer consumer = transacted.createConsumer(session.createQueue(name));
    rollBackTwice(consumer);
    assertEquals("good", text(consumer.receiveNoWait()));
    transacted.rollback();

    Message moved = next(session.createConsumer(out));
    assertEquals("bad", text(moved));
    assertEquals(sent.getJMSMessageID(), moved.getJMSMessageID());
    assertEquals(7, moved.getIntProperty("n"));
    assertEquals("sender", moved.getStringProperty("JMSXAppID").strip());
    assertEquals(28, moved.getIntProperty("JMS_IBM_PutApplType"), "MQAT_JAVA");
  }

  @Test
  void movesForAUserWhoMayNotPassContext() throws JMSException {
    qm.mqsc(
        BACKOUT_QUEUE
            + "\nSET AUTHREC PROFILE(IN) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(GET,INQ)"
            + "\nSET AUTHREC PROFILE(OUT) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT)");
    send(in, "bad");
    factory.setChannel("DEV.APP.SVRCONN");
    transacted = connect().createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = transacted.createConsumer(in);
    rollBackTwice(consumer);
    assertNull(consumer.receiveNoWait());
    assertEquals("app", next(session.createConsumer(out)).getStringProperty("JMSXUserID").strip());
  }

  @Test
  void movesWithTheProgramsWorkAndNeverCommitsIt() throws JMSException {
    qm.mqsc(BACKOUT_QUEUE + "\nDEFINE QLOCAL(WORK)");
    send(in, "bad");
    MessageConsumer consumer = transacted.createConsumer(in);
    rollBackTwice(consumer);
    for (boolean commits : new boolean[] {false, true}) {
      send(transacted, session.createQueue("WORK"), "work");
      assertNull(consumer.receiveNoWait());
      if (commits) {
        transacted.commit();
      } else {
        transacted.rollback();
      }
      assertEquals(
          commits ? List.of(0, 1, 1) : List.of(1, 0, 0),
          List.of(qm.depth("IN"), qm.depth("OUT"), qm.depth("WORK")));
    }
  }

  @Test
  void aListenerThatThrowsSeesItThresholdTimes() throws Exception {
    qm.mqsc(BACKOUT_QUEUE);
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    connection
        .createSession()
        .createConsumer(in)
        .setMessageListener(
            message -> {
              seen.add(text(message));
              if (text(message).equals("bad")) {
                throw new IllegalArgumentException("thrown by the test");
              }
            });
    send(in, "bad", "good");
    assertEquals(List.of("bad", "bad", "good"), List.of(take(seen), take(seen), take(seen)));
    assertEquals(1, qm.depth("OUT"));
  }

  @Test
  void aSubscriptionFollowsItsModelQueue() throws JMSException {
    qm.mqsc("ALTER QMODEL(SYSTEM.NDURABLE.MODEL.QUEUE) BOTHRESH(2) BOQNAME(OUT)");
    Topic topic = session.createTopic("news");
    MessageConsumer consumer = transacted.createConsumer(topic);
    send(topic, "bad");
    rollBackTwice(consumer);
    assertNull(consumer.receiveNoWait());
    assertEquals("bad", text(next(session.createConsumer(out))));
  }

  @Test
  void goesToTheDeadLetterQueueIfTheBackoutQueueRefuses() throws JMSException {
    qm.mqsc(
        DEAD_LETTER_QUEUE + "\nDEFINE QLOCAL(SHUT) PUT(DISABLED)\nALTER QLOCAL(IN) BOQNAME(SHUT)");
    send(in, "bad");
    MessageConsumer consumer = transacted.createConsumer(in);
    rollBackTwice(consumer);
    assertNull(consumer.receiveNoWait());

    BytesMessage letter = nextRaw("OUT");
    byte[] body = letter.getBody(byte[].class);
    assertEquals("MQDEAD", letter.getStringProperty("JMS_IBM_MQMD_Format").strip());
    assertEquals(MQRC_BACKOUT_THRESHOLD_REACHED, ByteBuffer.wrap(body).getInt(8));
    assertEquals("IN", new String(body, 12, 48, UTF_8).strip());
    assertEquals("QM1", new String(body, 60, 48, UTF_8).strip());
    assertEquals("RFH ", new String(body, MQDLH_CURRENT_LENGTH, 4, UTF_8));
  }

  @Test
  void isDiscardedAndReportedIfItAsks() throws JMSException {
    qm.mqsc(DEAD_LETTER_QUEUE + "\nDEFINE QLOCAL(REPORTS)");
    Queue reports = session.createQueue("REPORTS");
    Message sent = session.createTextMessage("bad");
    sent.setJMSReplyTo(reports);
    sent.setIntProperty("JMS_IBM_Report_Discard_Msg", MQRO_DISCARD_MSG);
    sent.setIntProperty("JMS_IBM_Report_Exception", MQRO_EXCEPTION);
    session.createProducer(in).send(sent);
    MessageConsumer consumer = transacted.createConsumer(in);
    rollBackTwice(consumer);
    assertNull(consumer.receiveNoWait());

    Message report = next(session.createConsumer(reports));
    assertEquals(MQRC_BACKOUT_THRESHOLD_REACHED, report.getIntProperty("JMS_IBM_Feedback"));
    assertEquals(sent.getJMSMessageID(), report.getJMSCorrelationID());
    assertEquals(List.of(0, 0), List.of(qm.depth("IN"), qm.depth("OUT")));
  }

  @Test
  void withNowhereToGoItStaysAndIsPassedOver() throws JMSException {
    qm.mqsc(NOWHERE);
    send(in, "bad", "good");
    MessageConsumer consumer = transacted.createConsumer(in);
    rollBackTwice(consumer);
    assertEquals("good", text(next(consumer)));
    transacted.commit();
    assertNull(consumer.receive(300));
    transacted.commit();

    Message left = (Message) session.createBrowser(in).getEnumeration().nextElement();
    assertEquals("bad", text(left));
    assertEquals(4, left.getIntProperty("JMSXDeliveryCount"), "it was tried only once more");
  }

  @Test
  void passingOverSparesAMessageWithTheSameIds() throws JMSException {
    qm.mqsc(NOWHERE);
    Queue raw = session.createQueue("queue:///IN?mdWriteEnabled=true");
    for (String text : List.of("bad", "good")) {
      Message message = session.createTextMessage(text);
      message.setObjectProperty("JMS_IBM_MQMD_MsgId", "x".repeat(24).getBytes(UTF_8));
      session.createProducer(raw).send(message);
    }
    MessageConsumer consumer = transacted.createConsumer(in);
    rollBackTwice(consumer);
    assertEquals("good", text(next(consumer)));
    transacted.commit();
    assertEquals(1, qm.depth("IN"));
  }

  @Test
  void aFailedInquiryDoesNotTurnTheThresholdOffForGood() throws JMSException {
    qm.mqsc(BACKOUT_QUEUE);
    send(in, "bad", "good");
    MessageConsumer consumer = transacted.createConsumer(in);
    qm.inject(Fault.on("MQINQ").reason(MQRC_RESOURCE_PROBLEM));
    rollBackTwice(consumer);
    assertEquals(0, qm.pendingFaults());
    assertEquals("good", text(next(consumer)));
  }

  @ParameterizedTest
  @ValueSource(ints = {SESSION_TRANSACTED, Session.CLIENT_ACKNOWLEDGE})
  void aDamagedMessageIsMetOnceInAUnitOfWork(int mode) throws JMSException {
    qm.mqsc(NOWHERE);
    send(in, "good");
    sendDamaged(DeliveryMode.PERSISTENT);
    try (Session reader = connection.createSession(mode)) {
      MessageConsumer consumer = reader.createConsumer(in);
      assertEquals("good", text(next(consumer)));
      assertThrows(MessageFormatException.class, () -> next(consumer));
      assertNull(consumer.receiveNoWait());
      assertNull(consumer.receiveNoWait());
    }
    assertEquals(2, qm.depth("IN"));
  }

  @Test
  void pastTheLimitOfThosePassedOverItIsDelivered() throws JMSException {
    int limit = 100;
    qm.mqsc(NOWHERE);
    send(in, Collections.nCopies(limit + 1, "bad").toArray(String[]::new));
    MessageConsumer consumer = transacted.createConsumer(in);
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i <= limit; i++) {
        next(consumer);
      }
      transacted.rollback();
    }
    assertEquals("bad", text(next(consumer)));
    transacted.commit();
    assertEquals(limit, qm.depth("IN"));
  }

  @Test
  void withNowhereToGoInsideATransactionItIsDelivered() throws JMSException {
    qm.mqsc(NOWHERE);
    send(in, "bad");
    MessageConsumer consumer = transacted.createConsumer(in);
    rollBackTwice(consumer);
    send(transacted, out, "work");
    assertEquals("bad", text(next(consumer)));
    transacted.commit();
    assertEquals(1, qm.depth("OUT"));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 2", "2, 2", "0, 2"})
  void aDamagedMessageGoesAtOnce(int mode, int deliveryMode) throws JMSException {
    qm.mqsc("ALTER QMGR DEADQ(OUT)");
    sendDamaged(deliveryMode);
    send(in, "good");
    try (Session reader = connection.createSession(mode)) {
      MessageConsumer consumer = reader.createConsumer(in);
      assertThrows(MessageFormatException.class, () -> next(consumer));
      assertEquals("good", text(next(consumer)));
    }
    assertEquals(
        MQRC_JMS_FORMAT_ERROR, ByteBuffer.wrap(nextRaw("OUT").getBody(byte[].class)).getInt(8));
  }

  @ParameterizedTest
  @ValueSource(ints = {DeliveryMode.PERSISTENT, DeliveryMode.NON_PERSISTENT})
  void aDamagedMessageWithNowhereToGoBlocksNoConsumer(int deliveryMode) throws Exception {
    qm.mqsc(NOWHERE);
    sendDamaged(deliveryMode);
    send(in, "first");
    try (MessageConsumer consumer = session.createConsumer(in)) {
      assertThrows(MessageFormatException.class, () -> next(consumer));
      assertEquals("first", text(next(consumer)));
      assertNull(consumer.receiveNoWait());
    }
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    try (Session listening = connection.createSession()) {
      listening.createConsumer(in).setMessageListener(message -> seen.add(text(message)));
      send(in, "second");
      assertEquals("second", take(seen));
    }
    assertEquals(1, qm.depth("IN"));
    assertInstanceOf(BytesMessage.class, session.createBrowser(in).getEnumeration().nextElement());
  }
}
