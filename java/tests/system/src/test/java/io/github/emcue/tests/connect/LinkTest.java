package io.github.emcue.tests.connect;

import static io.github.emcue.tests.connect.Client.assertReason;
import static io.github.emcue.tests.connect.Client.eventually;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.StatCall;
import io.github.emcue.junit.QueueManager;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinkTest {
  @RegisterExtension
  static final QueueManager QM =
      QueueManager.builder()
          .mqsc(
              """
              ALTER QMGR MAXMSGL(20000000)
              DEFINE QLOCAL(Q) MAXMSGL(20000000)
              DEFINE QLOCAL(WAITED)
              SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('127.0.0.1') USERSRC(CHANNEL)
              DEFINE CHANNEL(SMALL) CHLTYPE(SVRCONN) MAXMSGL(100) MCAUSER('test')
              DEFINE CHANNEL(BEATING) CHLTYPE(SVRCONN) HBINT(1) MCAUSER('test')
              """)
          .build();

  private static Client connect(Settings.Transport transport) throws Exception {
    Settings settings = Client.settings(QM);
    settings.transport = transport;
    return Client.connect(settings, QM.environment());
  }

  private static Client through(String channel) throws Exception {
    Settings settings = Client.settings(QM);
    settings.channel = channel;
    return Client.connect(settings);
  }

  @ParameterizedTest
  @EnumSource(names = {"BINDINGS", "CLIENT"})
  void carriesMessagesOfEverySizeOnAnInterruptedThread(Settings.Transport transport)
      throws Exception {
    Thread.currentThread().interrupt();
    try (Client client = connect(transport)) {
      int queue = client.open("Q");
      for (int length : new int[] {0, 8_000, 9_000, 600_000, 12_000_000, 1}) {
        PutCall put = Client.put(queue, "", 0);
        put.body = new byte[length];
        new Random(length).nextBytes(put.body);
        client.succeed(put);
        assertArrayEquals(put.body, client.succeed(Client.get(queue, 0)).data);
      }
    } finally {
      assertTrue(Thread.interrupted());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BINDINGS", "CLIENT"})
  void aWaitEndsWhenItIsCancelledInterruptedOrAborted(Settings.Transport transport)
      throws Exception {
    try (Client client = connect(transport)) {
      GetCall get = Client.get(client.open("WAITED"), CMQC.MQGMO_WAIT);
      Cancellation cancellation = new Cancellation();
      Waiter waiter = new Waiter(client, get, cancellation);
      cancellation.cancel();
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, waiter.result());
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, client.link().call(get, cancellation));

      waiter = new Waiter(client, get, new Cancellation());
      waiter.thread.interrupt();
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, waiter.result());
      client.succeed(new CommitCall());

      waiter = new Waiter(client, get, new Cancellation());
      client.link().abort();
      assertReason(CMQC.MQRC_CONNECTION_BROKEN, waiter.result());
      assertReason(CMQC.MQRC_CONNECTION_BROKEN, client.link().call(new CommitCall()));
    }
  }

  /** A thread that has sent a get, and is reading its reply. */
  private static final class Waiter {
    final FutureTask<Result> task;
    final Thread thread;

    Waiter(Client client, GetCall get, Cancellation cancellation) {
      task = new FutureTask<>(() -> client.link().call(get, cancellation));
      thread = new Thread(task);
      thread.start();
      eventually(
          "the get waits", () -> List.of(thread.getStackTrace()).toString().contains("select"));
    }

    Result result() throws Exception {
      return task.get();
    }
  }

  @Test
  void asynchronousPutsGoOneWayWithTheirOwnIds() throws Exception {
    try (Client client = connect(Settings.Transport.CLIENT)) {
      int queue = client.open("Q");
      int options = CMQC.MQPMO_ASYNC_RESPONSE | CMQC.MQPMO_NEW_MSG_ID | CMQC.MQPMO_NEW_CORREL_ID;
      List<String> ids = new ArrayList<>();
      int answered = 0;
      for (int i = 0; i < 1500; i++) {
        PutCall put = client.succeed(Client.put(queue, "m", options));
        assertEquals(options, put.pmo.options);
        answered += put.creditPuts > 0 ? 1 : 0;
        ids.add(HexFormat.of().formatHex(put.md.msgID));
        ids.add(HexFormat.of().formatHex(put.md.correlID));
      }
      assertTrue(answered > 0 && answered < 100, answered + " puts were answered");
      assertEquals(1500, client.succeed(new StatCall()).putSuccessCount);
      assertEquals(ids.size(), new HashSet<>(ids).size());
      for (int i = 0; i < ids.size(); i += 2) {
        GetCall get = client.succeed(Client.get(queue, 0));
        assertEquals(ids.get(i), HexFormat.of().formatHex(get.md.msgID));
        assertEquals(ids.get(i + 1), HexFormat.of().formatHex(get.md.correlID));
      }
    }
  }

  @Test
  void aCallOverALimitIsRefusedAndTheLinkGoesOn() throws Exception {
    try (Client client = through("SMALL")) {
      int queue = client.open("Q");
      assertReason(
          CMQC.MQRC_DATA_LENGTH_ERROR, client.link().call(Client.put(queue, "x".repeat(101), 0)));
      OpenCall open = new OpenCall();
      open.od.selectionString = "é".repeat(5121);
      assertReason(CMQC.MQRC_SELECTION_STRING_ERROR, client.link().call(open));
      open = new OpenCall();
      open.od.objectName = "Q".repeat(2 << 20);
      assertReason(CMQC.MQRC_DATA_LENGTH_ERROR, client.link().call(open));
      client.succeed(Client.put(queue, "x".repeat(100), 0));
      assertEquals(List.of("x".repeat(100)), client.drain(queue));
    }
  }

  @Test
  void heartbeatsKeepIdleAndWaitingLinksAlive() throws Exception {
    try (Client idle = through("BEATING");
        Client waiting = through("BEATING")) {
      assertEquals(1, idle.link().connection().channel.heartbeat);
      GetCall get = Client.get(waiting.open("WAITED"), CMQC.MQGMO_WAIT);
      // Either end gives up after two seconds of silence.
      get.gmo.waitInterval = 2800;
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, waiting.link().call(get));
      idle.succeed(new CommitCall());
    }
  }
}
