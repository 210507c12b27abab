package io.github.emcue.tests.failure;

import static io.github.emcue.tests.connect.Client.assertReason;
import static io.github.emcue.tests.connect.Client.eventually;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.AwaitedGet;
import io.github.emcue.internal.protocol.BackoutCall;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.ObjectRecord;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SubscribeCall;
import io.github.emcue.junit.QueueManager;
import io.github.emcue.tests.connect.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ReconnectionTest {
  private static final String APP_CHANNEL = "DEV.APP.SVRCONN";
  private static final String QUEUE = "DEV.QUEUE.1";

  @RegisterExtension static final QueueManager QM = QueueManager.builder().build();
  @RegisterExtension static final QueueManager OTHER = QueueManager.builder().name("QM2").build();

  private final List<Integer> events = new CopyOnWriteArrayList<>();
  private CuttingProxy proxy;
  private Settings settings;
  private Path ini;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    proxy = new CuttingProxy(QM.port());
    settings = Client.settings(QM);
    settings.port = proxy.port();
    settings.options = CMQC.MQCNO_RECONNECT;
    settings.listener = event -> events.add(event.reason());
    ini = Files.writeString(folder.resolve("client.ini"), "CHANNELS:\n ReconDelay=(2,2)\n");
    QM.mqsc("DEFINE QLOCAL(" + QUEUE + ") DEFPSIST(YES) REPLACE");
  }

  @AfterEach
  void tearDown() throws IOException {
    proxy.close();
  }

  private Client connect() throws Exception {
    return Client.connect(settings, Map.of("MQCLNTCF", ini.toString()));
  }

  private static Cancellation cancelled() {
    Cancellation cancellation = new Cancellation();
    cancellation.cancel();
    return cancellation;
  }

  @Test
  void callsOutsideSyncpointTakeEffectOnceThroughRandomCuts() throws Exception {
    List<String> texts = IntStream.range(0, 200).mapToObj(i -> "message " + i).toList();
    try (Client client = connect()) {
      int queue = client.open(QUEUE, CMQC.MQOO_OUTPUT | CMQC.MQOO_INPUT_EXCLUSIVE).handle;
      proxy.cutAtRandom(1, 6000, true);
      proxy.cutAll();
      texts.forEach(text -> client.succeed(Client.put(queue, text, CMQC.MQPMO_NO_SYNCPOINT)));
      assertEquals(texts, client.drain(queue));
      client.succeed(new DisconnectCall());
    }
    assertTrue(proxy.cuts() > 50, proxy.cuts() + " cuts");
  }

  @Test
  void aLostUnitFailsUntilItIsEnded() throws Exception {
    try (Client client = connect()) {
      int queue = client.open(QUEUE);
      client.succeed(Client.put(queue, "lost", CMQC.MQPMO_SYNCPOINT));
      proxy.cutAll();
      assertReason(
          CMQC.MQRC_BACKED_OUT, client.link().call(Client.put(queue, "", CMQC.MQPMO_SYNCPOINT)));
      assertReason(
          CMQC.MQRC_BACKED_OUT, client.link().call(Client.get(queue, CMQC.MQGMO_SYNCPOINT)));
      assertReason(CMQC.MQRC_BACKED_OUT, client.link().call(new CommitCall()));
      assertEquals(List.of(CMQC.MQRC_RECONNECTING, CMQC.MQRC_RECONNECTED), events);

      client.succeed(Client.put(queue, "kept", CMQC.MQPMO_SYNCPOINT));
      proxy.loseNextReply(() -> {});
      client.succeed(new CommitCall());
      assertEquals(List.of("kept"), client.drain(queue));
    }
  }

  @Test
  void anotherQueueManagerCannotSayHowACallEnded() throws Exception {
    settings.channel = APP_CHANNEL;
    try (Client client = connect()) {
      int queue = client.open(QUEUE);
      client.succeed(Client.put(queue, "in doubt", CMQC.MQPMO_SYNCPOINT));
      proxy.loseNextReply(() -> proxy.leadTo(OTHER.port()));
      assertReason(CMQC.MQRC_CALL_INTERRUPTED, client.link().call(new CommitCall()));
      proxy.loseNextReply(() -> proxy.leadTo(QM.port()));
      assertReason(CMQC.MQRC_CALL_INTERRUPTED, client.link().call(Client.put(queue, "too", 0)));
      assertEquals(List.of("in doubt"), client.drain(queue));
    }
  }

  @Test
  void aBreakBetweenCallsLeavesNothingInDoubt(@TempDir Path folder) throws Exception {
    settings.channel = Server.CHANNEL;
    try (Server server = new Server(folder, "DEFINE QLOCAL(Q) DEFPSIST(YES) REPLACE")) {
      proxy.leadTo(server.start());
      try (Client putting = connect();
          Client committing = connect()) {
        int queue = putting.open("Q");
        committing.succeed(Client.put(committing.open("Q"), "lost", CMQC.MQPMO_SYNCPOINT));
        server.kill();
        proxy.leadTo(server.start());
        putting.succeed(Client.put(queue, "kept", CMQC.MQPMO_NO_SYNCPOINT));
        assertReason(CMQC.MQRC_BACKED_OUT, committing.link().call(new CommitCall()));
        assertEquals(List.of("kept"), putting.drain(queue));
      }
    }
  }

  @Test
  void aProgramMayInsistOnTheSameQueueManager() throws Exception {
    settings.channel = APP_CHANNEL;
    settings.options = CMQC.MQCNO_RECONNECT_Q_MGR;
    try (Client client = connect()) {
      proxy.cutAll();
      client.open(QUEUE);
      proxy.leadTo(OTHER.port());
      proxy.cutAll();
      assertReason(CMQC.MQRC_RECONNECT_QMID_MISMATCH, client.link().call(new CommitCall()));
      assertReason(CMQC.MQRC_RECONNECT_QMID_MISMATCH, client.link().call(new BackoutCall()));
    }
  }

  @Test
  void subscriptionsComeBack() throws Exception {
    settings.family = new byte[24];
    settings.family[0] = 1;
    settings.clientID = "id";
    try (Client client = connect()) {
      List<SubscribeCall> subscriptions =
          List.of(
              subscribe(client, 0, "", ""),
              subscribe(client, CMQC.MQSO_DURABLE, "of the MQI", ""),
              subscribe(client, CMQC.MQSO_DURABLE, "", "of JMS"));
      PutCall publish = Client.put(0, "news", 0);
      publish.od = new OpenCall().od;
      publish.od.version = CMQC.MQOD_VERSION_4;
      publish.od.objectType = CMQC.MQOT_TOPIC;
      publish.od.objectString = "reconnection";
      proxy.cutAll();
      client.succeed(publish);
      for (SubscribeCall subscription : subscriptions) {
        assertEquals(List.of("news"), client.drain(subscription.destination));
        CloseCall close = new CloseCall();
        close.handle = subscription.subscription;
        close.options = subscription.sd.subName.equals("of the MQI") ? CMQC.MQCO_REMOVE_SUB : 0;
        proxy.loseNextReply(() -> {});
        client.succeed(close);
        assertEquals(List.of(), client.drain(subscription.destination));
      }
    }
  }

  private SubscribeCall subscribe(Client client, int options, String name, String jmsName) {
    SubscribeCall call = new SubscribeCall();
    call.sd.options = CMQC.MQSO_CREATE | CMQC.MQSO_MANAGED | options;
    call.sd.objectString = "reconnection";
    call.sd.subName = name;
    call.sd.jMSName = jmsName;
    proxy.loseNextReply(() -> {});
    return client.succeed(call);
  }

  @Test
  void aTemporaryQueueComesBackForTheOtherLinksOfItsFamily() throws Exception {
    settings.family = new byte[24];
    settings.family[0] = 2;
    try (Client owner = connect();
        Client user = connect()) {
      String name = owner.open("SYSTEM.DEFAULT.MODEL.QUEUE", CMQC.MQOO_INQUIRE).od.objectName;
      int queue = user.open(name);

      proxy.cut(0);
      eventually("the queue goes", () -> !QM.mqsc("DISPLAY QLOCAL(*)").contains(name));
      user.succeed(Client.put(queue, "after one broke", 0));
      assertEquals(List.of("after one broke"), user.drain(queue));

      proxy.cutAll();
      eventually("the queue goes", () -> !QM.mqsc("DISPLAY QLOCAL(*)").contains(name));
      user.succeed(Client.put(queue, "after both broke", 0));
      assertEquals(List.of("after both broke"), user.drain(queue));

      owner.succeed(new DisconnectCall());
      proxy.cutAll();
      assertReason(CMQC.MQRC_UNKNOWN_OBJECT_NAME, user.link().call(Client.put(queue, "", 0)));
      user.open(QUEUE);
    }
  }

  @Test
  void theMessageOfACancelledGetIsRestoredWithNoOtherCall() throws Exception {
    try (Client client = connect()) {
      int queue = client.open(QUEUE);
      client.succeed(Client.put(queue, "precious", 0));
      proxy.loseNextReply(() -> proxy.leadTo(0));
      GetCall get = Client.get(queue, CMQC.MQGMO_NO_SYNCPOINT);
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, client.link().call(get, cancelled()));
      assertEquals(0, QM.depth(QUEUE));
      proxy.leadTo(QM.port());
      eventually("the message is back", () -> QM.depth(QUEUE) == 1);
      assertEquals(List.of("precious"), client.drain(queue));
    }
  }

  @Test
  void aCancelledGetOfATemporaryQueueKeepsItsMessageForTheNext() throws Exception {
    try (Client client = connect()) {
      int queue = client.open("SYSTEM.DEFAULT.MODEL.QUEUE");
      client.succeed(Client.put(queue, "precious", 0));
      proxy.loseNextReply(() -> proxy.leadTo(0));
      GetCall get = Client.get(queue, CMQC.MQGMO_NO_SYNCPOINT | CMQC.MQGMO_WAIT);
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, client.link().call(get, cancelled()));
      proxy.leadTo(QM.port());
      client.succeed(Client.put(queue, "later", 0));

      GetCall other = Client.get(queue, CMQC.MQGMO_NO_SYNCPOINT);
      other.md.correlID[0] = 1;
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, client.link().call(other));
      assertEquals(List.of("precious", "later"), client.drain(queue));
    }
  }

  @Test
  void aKeptMessageWakesAListener() throws Exception {
    try (Client client = connect()) {
      int queue = client.open("SYSTEM.DEFAULT.MODEL.QUEUE");
      client.succeed(Client.put(queue, "precious", 0));
      proxy.loseNextReply(() -> proxy.leadTo(0));
      GetCall get = Client.get(queue, CMQC.MQGMO_NO_SYNCPOINT);
      assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, client.link().call(get, cancelled()));
      proxy.leadTo(QM.port());

      AwaitedGet awaited = new AwaitedGet();
      awaited.handle = queue;
      awaited.gmo.options = CMQC.MQGMO_SYNCPOINT;
      AwaitCall await = new AwaitCall();
      await.gets = List.of(awaited);
      assertEquals(0, client.succeed(await).ready);
      assertEquals(List.of("precious"), client.drain(queue));
    }
  }

  @Test
  void closingDoesNotWaitOutAnOutage() throws Exception {
    for (boolean abort : new boolean[] {true, false}) {
      proxy.leadTo(QM.port());
      try (Client client = connect()) {
        CloseCall close = new CloseCall();
        close.handle = client.open(QUEUE);
        proxy.leadTo(0);
        proxy.cutAll();
        client.succeed(new BackoutCall());
        client.succeed(close);
        CompletableFuture<Result> waiting =
            CompletableFuture.supplyAsync(() -> client.link().call(new CommitCall()));
        events.clear();
        eventually("attempts fail", () -> events.size() > 3);
        if (abort) {
          client.link().abort();
        } else {
          assertReason(CMQC.MQRC_CONNECTION_BROKEN, client.link().call(new DisconnectCall()));
        }
        assertReason(CMQC.MQRC_CONNECTION_BROKEN, waiting.get());
        assertFalse(events.contains(CMQC.MQRC_CONNECTION_BROKEN));
      }
    }
    eventually(
        "the threads end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(t -> t.getName().equals("emcue reconnection")));
  }

  @Test
  void itGivesUpAtTheTimeoutOrOnAHandleThatIsGone() throws Exception {
    try (Client client = connect()) {
      QM.mqsc("DEFINE QALIAS(BRIEF) TARGET(" + QUEUE + ")");
      client.open("BRIEF");
      proxy.cutAll();
      eventually(
          "the handle is closed",
          () -> !QM.mqsc("DISPLAY CONN(*) TYPE(HANDLE) ALL").contains("BRIEF"));
      QM.mqsc("DELETE QALIAS(BRIEF)");
      Result result = client.link().call(new CommitCall());
      assertReason(CMQC.MQRC_RECONNECT_FAILED, result);
      assertTrue(result.why().contains("BRIEF"), result.why());
    }
    settings.reconnectTimeout = 0;
    events.clear();
    try (Client client = connect()) {
      proxy.leadTo(0);
      proxy.cutAll();
      assertReason(CMQC.MQRC_RECONNECT_FAILED, client.link().call(new CommitCall()));
      assertEquals(List.of(CMQC.MQRC_RECONNECTING, CMQC.MQRC_RECONNECT_FAILED), events);
    }
  }

  @Test
  void aConnectionThatAnAdministratorStopsStaysStopped() throws Exception {
    settings.channel = "STOPPED";
    QM.mqsc(
        """
        DEFINE CHANNEL(STOPPED) CHLTYPE(SVRCONN) MCAUSER('test')
        SET CHLAUTH(STOPPED) TYPE(ADDRESSMAP) ADDRESS('127.0.0.1') USERSRC(CHANNEL)
        """);
    settings.port = QM.port();
    try (Client idle = connect();
        Client waiting = connect()) {
      GetCall get = Client.get(waiting.open(QUEUE), CMQC.MQGMO_WAIT);
      CompletableFuture<Result> wait =
          CompletableFuture.supplyAsync(() -> waiting.link().call(get));
      QM.mqsc("STOP CHANNEL(STOPPED) MODE(FORCE) STATUS(INACTIVE)");
      assertReason(CMQC.MQRC_CONNECTION_BROKEN, wait.get());
      assertReason(CMQC.MQRC_CONNECTION_BROKEN, idle.link().call(new CommitCall()));
      assertEquals(List.of(CMQC.MQRC_CONNECTION_BROKEN, CMQC.MQRC_CONNECTION_BROKEN), events);
    }
  }

  @Test
  void mqclientIniSetsTheDefaultAndMayOverruleTheProgram() throws Exception {
    Files.writeString(ini, "CHANNELS:\n DefRecon=DISABLED\n");
    try (Client client = connect()) {
      proxy.cutAll();
      assertReason(CMQC.MQRC_CONNECTION_BROKEN, client.link().call(new CommitCall()));
    }
    Files.writeString(ini, "CHANNELS:\n DefRecon=YES\n");
    settings.options = 0;
    try (Client client = connect()) {
      proxy.cutAll();
      client.succeed(new CommitCall());
      PutCall inOrder = Client.put(client.open(QUEUE), "", CMQC.MQPMO_LOGICAL_ORDER);
      assertReason(CMQC.MQRC_RECONNECT_INCOMPATIBLE, client.link().call(inOrder));
      OpenCall list = new OpenCall();
      list.od.objects = Collections.nCopies(Protocol.MAX_LIST_LENGTH + 1, new ObjectRecord());
      assertReason(CMQC.MQRC_RECS_PRESENT_ERROR, client.link().call(list));
    }
  }
}
