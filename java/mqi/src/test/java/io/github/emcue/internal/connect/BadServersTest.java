package io.github.emcue.internal.connect;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import com.sun.management.ThreadMXBean;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.Encoder;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.Header;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SubscribeCall;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class BadServersTest {
  private static final String TIMEOUT = "com.ibm.mq.cfg.TCP.Connect_Timeout";

  private static void assertResult(int reason, String explanation, Result result) {
    assertEquals(reason, result.reason(), result::toString);
    assertTrue(result.why().contains(explanation), result.why());
  }

  private static Result refusal(Settings settings) {
    return assertThrows(ConnectException.class, () -> Connector.connect(settings)).result();
  }

  private static void assertNoQueueManager(String explanation, MockServer.Script script)
      throws Exception {
    try (MockServer server = new MockServer(script)) {
      assertResult(CMQC.MQRC_HOST_NOT_AVAILABLE, explanation, refusal(server.settings()));
    }
  }

  /** Checks that a call which is answered by a script breaks the link for good, with one event. */
  private static void assertBreaks(
      String explanation, Call call, int silenceMillis, MockServer.Script script) throws Exception {
    try (MockServer server =
        new MockServer(
            mock -> {
              mock.admit(silenceMillis);
              script.play(mock);
            })) {
      List<Result> events = new ArrayList<>();
      Settings settings = server.settings();
      settings.listener = events::add;
      Link link = Connector.connect(settings);
      Result result = link.call(call);
      assertResult(CMQC.MQRC_CONNECTION_BROKEN, explanation, result);
      assertEquals(result, link.call(new CommitCall()));
      assertEquals(List.of(result), events);
    }
  }

  private static ByteBuffer replyHeader(Header call, int length) {
    ByteBuffer header = Header.emptyFrame(Protocol.KIND_REPLY, call.verb(), call.id());
    return header.order(LITTLE_ENDIAN).putInt(0, length);
  }

  @Test
  void aListenerThatIsNotEmcuesIsNamedAsSuch() throws Exception {
    assertNoQueueManager(
        "another protocol", s -> s.send("HTTP/1.1 400 Bad Request\r\n".getBytes(US_ASCII)));
    assertNoQueueManager("versions 7 to 9", s -> s.send("EMCUE\r\n\0\7\0\t\0".getBytes(US_ASCII)));
    assertNoQueueManager("hung up", MockServer::hangUp);
  }

  @Test
  void aSilentListenerIsGivenUpOn() throws Exception {
    System.setProperty(TIMEOUT, "1");
    try {
      assertNoQueueManager("no answer came for 1000 ms", s -> {});
    } finally {
      System.clearProperty(TIMEOUT);
    }
  }

  @Test
  void aHangUpDuringTheHandshakeMayPassButGarbageIsAFaultOfTls() throws Exception {
    try (MockServer ending = new MockServer(MockServer::hangUp);
        MockServer plain = new MockServer(s -> s.send(MockServer.GREETING))) {
      Settings settings = ending.settings();
      settings.cipherSuite = "*ANY";
      assertResult(CMQC.MQRC_HOST_NOT_AVAILABLE, "hung up", refusal(settings));
      settings.port = plain.settings().port;
      assertResult(CMQC.MQRC_JSSE_ERROR, "handshake failed", refusal(settings));
    }
  }

  @Test
  void aDamagedFrameBreaksTheLink() throws Exception {
    assertBreaks("longer than", new CommitCall(), 0, s -> s.send(replyHeader(s.receive(), -1)));
    assertBreaks(
        "not the reply",
        new CommitCall(),
        0,
        s -> s.send(new Encoder().replyFrame(s.receive().id() + 1, Result.OK, new CommitCall())));
    assertBreaks(
        "ends within",
        new GetCall(),
        0,
        s -> {
          s.send(replyHeader(s.receive(), 4));
          s.send(new byte[] {127, 127, 127, 127});
        });
  }

  @Test
  void aHugeLengthTakesNoMemory() throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertBreaks(
        "closed it",
        new GetCall(),
        0,
        s -> {
          s.send(replyHeader(s.receive(), Protocol.MAX_PAYLOAD));
          s.send(new byte[100_000]);
          s.hangUp();
        });
    assertTrue(threads.getCurrentThreadAllocatedBytes() - before < Protocol.MAX_PAYLOAD / 4);
  }

  @Test
  void silenceEndsAReadOrAWriteAndThenTheHeartbeatThread() throws Exception {
    assertBreaks("no answer came for 100 ms", new GetCall(), 100, s -> {});
    PutCall put = new PutCall();
    put.body = new byte[32 << 20];
    assertBreaks("no answer came for 100 ms", put, 100, s -> {});
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("emcue heartbeats")) {
        thread.join(10_000);
        assertFalse(thread.isAlive());
      }
    }
  }

  @Test
  void unknownNoticesAreSkippedAndWhatAnOlderReleaseLacksIsRefused() throws Exception {
    try (MockServer server =
        new MockServer(
            s -> {
              s.admit(0);
              Header call = s.receive();
              s.send(Header.emptyFrame(Protocol.KIND_NOTICE, 999, 0));
              s.send(new Encoder().replyFrame(call.id(), Result.OK, new CommitCall()));
            })) {
      Link link = Connector.connect(server.settings());
      PutCall delayed = new PutCall();
      delayed.delay = 1;
      GetCall converted = new GetCall();
      converted.convert = true;
      SubscribeCall shared = new SubscribeCall();
      shared.sd.shared = true;
      for (Call call : List.of(delayed, converted, shared)) {
        assertResult(CMQC.MQRC_FUNCTION_NOT_SUPPORTED, "upgrade", link.call(call));
      }
      assertResult(CMQC.MQRC_NONE, "", link.call(new CommitCall()));
      link.abort();
    }
    try (MockServer server = new MockServer(s -> s.admit(0))) {
      Settings settings = server.settings();
      settings.clientID = "id";
      assertResult(CMQC.MQRC_FUNCTION_NOT_SUPPORTED, "client id", refusal(settings));
    }
  }
}
