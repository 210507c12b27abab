package io.github.emcue.tests.mqi;

import static com.ibm.mq.constants.MQConstants.MQCC_WARNING;
import static com.ibm.mq.constants.MQConstants.MQFMT_STRING;
import static com.ibm.mq.constants.MQConstants.MQGMO_ACCEPT_TRUNCATED_MSG;
import static com.ibm.mq.constants.MQConstants.MQGMO_ALL_MSGS_AVAILABLE;
import static com.ibm.mq.constants.MQConstants.MQGMO_BROWSE_FIRST;
import static com.ibm.mq.constants.MQConstants.MQGMO_CONVERT;
import static com.ibm.mq.constants.MQConstants.MQGMO_LOGICAL_ORDER;
import static com.ibm.mq.constants.MQConstants.MQGMO_NO_WAIT;
import static com.ibm.mq.constants.MQConstants.MQGMO_SYNCPOINT;
import static com.ibm.mq.constants.MQConstants.MQGS_LAST_MSG_IN_GROUP;
import static com.ibm.mq.constants.MQConstants.MQGS_MSG_IN_GROUP;
import static com.ibm.mq.constants.MQConstants.MQMF_LAST_MSG_IN_GROUP;
import static com.ibm.mq.constants.MQConstants.MQMF_MSG_IN_GROUP;
import static com.ibm.mq.constants.MQConstants.MQMI_NONE;
import static com.ibm.mq.constants.MQConstants.MQOO_INPUT_EXCLUSIVE;
import static com.ibm.mq.constants.MQConstants.MQOO_INPUT_SHARED;
import static com.ibm.mq.constants.MQConstants.MQOO_INQUIRE;
import static com.ibm.mq.constants.MQConstants.MQOO_OUTPUT;
import static com.ibm.mq.constants.MQConstants.MQOO_SAVE_ALL_CONTEXT;
import static com.ibm.mq.constants.MQConstants.MQOO_SET_ALL_CONTEXT;
import static com.ibm.mq.constants.MQConstants.MQPD_USER_CONTEXT;
import static com.ibm.mq.constants.MQConstants.MQPMO_ASYNC_RESPONSE;
import static com.ibm.mq.constants.MQConstants.MQPMO_LOGICAL_ORDER;
import static com.ibm.mq.constants.MQConstants.MQPMO_PASS_ALL_CONTEXT;
import static com.ibm.mq.constants.MQConstants.MQPMO_SET_ALL_CONTEXT;
import static com.ibm.mq.constants.MQConstants.MQPMO_SYNCPOINT;
import static com.ibm.mq.constants.MQConstants.MQPMRF_CORREL_ID;
import static com.ibm.mq.constants.MQConstants.MQPMRF_MSG_ID;
import static com.ibm.mq.constants.MQConstants.MQQA_PUT_INHIBITED;
import static com.ibm.mq.constants.MQConstants.MQRC_BUFFER_LENGTH_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_GMO_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_MD_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_MULTIPLE_REASONS;
import static com.ibm.mq.constants.MQConstants.MQRC_NONE;
import static com.ibm.mq.constants.MQConstants.MQRC_OBJECT_STRING_ERROR;
import static com.ibm.mq.constants.MQConstants.MQRC_OPEN_FAILED;
import static com.ibm.mq.constants.MQConstants.MQRC_PUT_INHIBITED;
import static com.ibm.mq.constants.MQConstants.MQRC_Q_FULL;
import static com.ibm.mq.constants.MQConstants.MQRC_SELECTOR_LIMIT_EXCEEDED;
import static com.ibm.mq.constants.MQConstants.MQRC_TRUNCATED_MSG_FAILED;
import static com.ibm.mq.constants.MQConstants.MQRC_UNKNOWN_OBJECT_NAME;
import static com.ibm.mq.constants.MQConstants.MQSO_CREATE;
import static com.ibm.mq.constants.MQConstants.MQTOPIC_OPEN_AS_SUBSCRIPTION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQAsyncStatus;
import com.ibm.mq.MQDistributionList;
import com.ibm.mq.MQDistributionListItem;
import com.ibm.mq.MQEnvironment;
import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQMsg2;
import com.ibm.mq.MQProcess;
import com.ibm.mq.MQPropertyDescriptor;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueTest extends Connected {
  @Test
  void aMessageKeepsItsDescriptorAndProperties() throws Exception {
    MQMessage sent = text("héllo ✓");
    sent.correlationId = "id".getBytes(UTF_8);
    sent.replyToQueueName = "ANSWERS";
    sent.priority = 7;
    MQPropertyDescriptor descriptor = new MQPropertyDescriptor();
    descriptor.context = MQPD_USER_CONTEXT;
    sent.setDoubleProperty("price", descriptor, 1.5);
    sent.setBytesProperty("app.key", new byte[] {1, 2});
    queue.put(sent);
    MQMessage got = get(queue, MQGMO_NO_WAIT);
    assertEquals("héllo ✓", textOf(got));
    assertEquals(MQFMT_STRING, got.format);
    assertArrayEquals(sent.messageId, got.messageId);
    assertArrayEquals(Arrays.copyOf("id".getBytes(UTF_8), 24), got.correlationId);
    assertEquals("%-48s".formatted("ANSWERS"), got.replyToQueueName);
    assertEquals(7, got.priority);
    assertTrue(Duration.between(got.putDateTime.toInstant(), Instant.now()).abs().toMinutes() < 10);
    MQPropertyDescriptor returned = new MQPropertyDescriptor();
    assertEquals(1.5, got.getDoubleProperty("price", returned));
    assertEquals(MQPD_USER_CONTEXT, returned.context);
    assertArrayEquals(new byte[] {1, 2}, got.getBytesProperty("app.key"));
  }

  @Test
  void aReusedMessageMatchesOnItsIds() throws Exception {
    queue.put(text("a"));
    connection.put("Q", text("b"));
    MQMessage message = get(queue, MQGMO_NO_WAIT);
    MQException failure = assertThrows(MQException.class, () -> queue.get(message));
    assertTrue(
        failure.getMessage().startsWith("MQJE001: Completion Code '2', Reason '2033'."),
        failure.getMessage());
    assertEquals("a", textOf(message));
    message.messageId = MQMI_NONE;
    queue.get(message);
    assertEquals("b", textOf(message));
  }

  @Test
  void aWarningIsThrownWithTheMessageFilledIn() throws Exception {
    queue.put(text("abcdef"));
    MQMessage message = new MQMessage();
    assertEquals(MQRC_TRUNCATED_MSG_FAILED, reason(() -> queue.get(message, getting(0), 2)));
    assertEquals(6, message.getTotalMessageLength());
    MQException warning =
        assertThrows(
            MQException.class, () -> queue.get(message, getting(MQGMO_ACCEPT_TRUNCATED_MSG), 3));
    assertEquals(MQCC_WARNING, warning.completionCode);
    assertEquals("abc", textOf(message));
    assertEquals(0, queue.getCurrentDepth());
  }

  @Test
  void theQueueManagerConverts() throws Exception {
    MQMessage ebcdic = new MQMessage();
    ebcdic.format = MQFMT_STRING;
    ebcdic.characterSet = 37;
    ebcdic.writeString("é");
    queue.put(ebcdic);
    assertEquals(37, get(queue, MQGMO_BROWSE_FIRST).characterSet);
    MQMessage converted = get(queue, MQGMO_CONVERT);
    assertEquals(1208, converted.characterSet);
    assertEquals(0xc3a9, converted.readUnsignedShort());
  }

  @Test
  void aUnitOfWorkIsBackedOutOrCommitted() throws Exception {
    queue.put(text("a"));
    get(queue, MQGMO_SYNCPOINT);
    connection.backout();
    assertEquals(1, get(queue, MQGMO_SYNCPOINT).backoutCount);
    connection.commit();
    queue.put(text("b"), putting(MQPMO_SYNCPOINT));
    connection.disconnect();
    assertEquals(1, qm.depth("Q"));
  }

  @Test
  void groupsComeInOrder() throws Exception {
    for (int flags : new int[] {MQMF_MSG_IN_GROUP, MQMF_LAST_MSG_IN_GROUP}) {
      MQMessage part = text("part");
      part.messageFlags = flags;
      queue.put(part, putting(MQPMO_LOGICAL_ORDER));
    }
    MQGetMessageOptions options = getting(MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE);
    queue.get(new MQMessage(), options);
    assertEquals(MQGS_MSG_IN_GROUP, options.groupStatus);
    MQMessage last = new MQMessage();
    queue.get(last, options);
    assertEquals(MQGS_LAST_MSG_IN_GROUP, options.groupStatus);
    assertEquals(2, last.messageSequenceNumber);
  }

  @Test
  void contextIsSetAndPassedOn() throws Exception {
    MQQueue both =
        connection.accessQueue(
            "Q", MQOO_INPUT_SHARED | MQOO_SAVE_ALL_CONTEXT | MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT);
    MQMessage first = text("a");
    first.userId = "origin";
    first.putDateTime = new GregorianCalendar();
    first.putDateTime.setTimeInMillis(1_000_000_000_120L);
    both.put(first, putting(MQPMO_SET_ALL_CONTEXT));
    get(both, MQGMO_NO_WAIT);
    MQPutMessageOptions passing = putting(MQPMO_PASS_ALL_CONTEXT);
    passing.contextReference = both;
    both.put(text("b"), passing);
    MQMessage second = get(both, MQGMO_NO_WAIT);
    assertEquals("origin", second.userId.strip());
    assertEquals(1_000_000_000_120L, second.putDateTime.getTimeInMillis());
  }

  @Test
  void attributesAreReadAndSet() throws Exception {
    assertEquals("for tests", queue.getDescription().strip());
    assertEquals(5000, queue.getMaximumDepth());
    assertTrue(
        Duration.between(queue.getCreationDateTime().toInstant(), Instant.now()).abs().toHours()
            < 27);
    queue.setTriggerData("data");
    assertEquals("data", queue.getTriggerData().strip());
    queue.setInhibitPut(MQQA_PUT_INHIBITED);
    assertEquals(MQRC_PUT_INHIBITED, reason(() -> queue.put(text("a"))));
    assertEquals("SYSTEM.ADMIN.COMMAND.QUEUE", connection.getCommandInputQueueName().strip());
    assertTrue(
        MQEnvironment.getVersionNotice()
            .replace(".", "")
            .endsWith(" " + connection.getCommandLevel() + "0"));
    qm.mqsc("DEFINE PROCESS(P) APPLICID('run') DESCR('d')");
    MQProcess process = connection.accessProcess("P", MQOO_INQUIRE);
    assertEquals("run", process.getApplicationId().strip());
    assertEquals("d", process.getDescription().strip());
  }

  @Test
  void aMessageMayBeOneArray() throws Exception {
    MQMsg2 sent = new MQMsg2();
    sent.setMessageData(new byte[] {1, 2});
    queue.put(text("other"));
    queue.putMsg2(sent);
    MQMsg2 got = new MQMsg2();
    got.setMessageId(sent.getMessageId());
    queue.getMsg2(got);
    assertArrayEquals(new byte[] {1, 2}, got.getMessageData());
  }

  @Test
  void aModelGivesADynamicQueue() throws Exception {
    MQQueue dynamic =
        connection.accessQueue(
            "SYSTEM.DEFAULT.MODEL.QUEUE", MQOO_INPUT_EXCLUSIVE, null, "TMP.*", null);
    assertTrue(dynamic.getName().startsWith("TMP."));
    connection.put(dynamic.getName(), text("a"));
    assertEquals("a", textOf(get(dynamic, MQGMO_NO_WAIT)));
  }

  @Test
  void badArgumentsLeaveTheConnectionWhole() throws Exception {
    assertEquals(MQRC_MD_ERROR, reason(() -> queue.put(null)));
    assertEquals(MQRC_GMO_ERROR, reason(() -> queue.get(new MQMessage(), null)));
    assertEquals(
        MQRC_BUFFER_LENGTH_ERROR, reason(() -> queue.get(new MQMessage(), getting(0), -1)));
    assertEquals(
        MQRC_SELECTOR_LIMIT_EXCEEDED, reason(() -> queue.inquire(new int[257], null, new byte[0])));
    assertEquals(
        MQRC_UNKNOWN_OBJECT_NAME, reason(() -> connection.accessQueue("ABSENT", MQOO_OUTPUT)));
    assertEquals(
        MQRC_OBJECT_STRING_ERROR,
        reason(
            () ->
                connection.accessTopic(
                    "a".repeat(10241), "", MQTOPIC_OPEN_AS_SUBSCRIPTION, MQSO_CREATE)));
    assertEquals(0, queue.getCurrentDepth());
  }

  @Test
  void asynchronousPutsAreCounted() throws Exception {
    qm.mqsc("ALTER QLOCAL(Q) MAXDEPTH(2)");
    for (int i = 0; i < 3; i++) {
      queue.put(text("a"), putting(MQPMO_ASYNC_RESPONSE));
    }
    MQAsyncStatus status = connection.getAsyncStatus();
    assertEquals(
        List.of(2, 1, MQRC_Q_FULL),
        List.of(status.putSuccessCount, status.putFailureCount, status.reasonCode));
  }

  @Test
  void aDistributionListReportsOnEachQueue() throws Exception {
    MQDistributionListItem good = new MQDistributionListItem();
    good.queueName = "Q";
    good.correlationId = new byte[] {5};
    MQDistributionListItem absent = new MQDistributionListItem();
    absent.queueName = "ABSENT";
    MQDistributionList list =
        connection.accessDistributionList(new MQDistributionListItem[] {good, absent}, MQOO_OUTPUT);
    assertEquals(MQRC_UNKNOWN_OBJECT_NAME, absent.reasonCode);
    assertEquals(1, list.getValidDestinationCount());
    MQPutMessageOptions options = new MQPutMessageOptions();
    options.recordFields = MQPMRF_MSG_ID | MQPMRF_CORREL_ID;
    assertEquals(MQRC_MULTIPLE_REASONS, reason(() -> list.put(text("a"), options)));
    assertEquals(List.of(MQRC_NONE, MQRC_OPEN_FAILED), List.of(good.reasonCode, absent.reasonCode));
    MQMessage got = get(queue, MQGMO_NO_WAIT);
    assertArrayEquals(good.messageId, got.messageId);
    assertEquals(5, got.correlationId[0]);
  }
}
