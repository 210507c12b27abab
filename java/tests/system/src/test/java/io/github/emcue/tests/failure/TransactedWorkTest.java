package io.github.emcue.tests.failure;

import static io.github.emcue.tests.connect.Client.eventually;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers move messages from IN to OUT in transactions, and each must arrive there once. */
class TransactedWorkTest {
  private static final String DELAYS = "com.ibm.mq.cfg.CHANNELS.ReconDelay";
  private static final int MESSAGES = 200;
  private static final int WORKERS = 2;
  private static final int KILLS = 4;
  private static final List<String> TEXTS =
      IntStream.range(0, MESSAGES).mapToObj("order %04d"::formatted).toList();

  private static final Set<Integer> AFTER_RECONNECTING =
      Set.of(CMQC.MQRC_BACKED_OUT, CMQC.MQRC_CALL_INTERRUPTED);
  private static final Set<Integer> WITHOUT_A_CONNECTION =
      Set.of(
          CMQC.MQRC_CONNECTION_BROKEN, CMQC.MQRC_HOST_NOT_AVAILABLE, CMQC.MQRC_Q_MGR_NOT_AVAILABLE);

  private final ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
  private final Set<String> committed = ConcurrentHashMap.newKeySet();
  private final Set<Integer> reasons = ConcurrentHashMap.newKeySet();
  private final AtomicInteger commits = new AtomicInteger();

  /** It keeps the workers from finishing before the last kill. */
  private final Semaphore allowance = new Semaphore(0);

  private volatile boolean finished;
  private Server server;
  private CuttingProxy proxy;
  private int port;

  @BeforeEach
  void setUp(@TempDir Path folder) throws Exception {
    System.setProperty(DELAYS, "(5,5)");
    server = new Server(folder, "DEFINE QLOCAL(IN) REPLACE\nDEFINE QLOCAL(OUT) REPLACE\n");
    port = server.start();
    proxy = new CuttingProxy(port);
    try (JMSContext context = factory(port, false).createContext(JMSContext.SESSION_TRANSACTED)) {
      TEXTS.forEach(text -> context.createProducer().send(context.createQueue("IN"), text));
      context.commit();
    }
  }

  @AfterEach
  void tearDown() throws IOException {
    finished = true;
    threads.shutdownNow();
    System.clearProperty(DELAYS);
    server.close();
    proxy.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void throughRandomCuts(boolean reconnect) throws Exception {
    // Without reconnection, only heartbeats would end the half of a connection that is left open.
    proxy.cutAtRandom(17, 20_000, reconnect);
    allowance.release(Integer.MAX_VALUE);
    finish(startWorkers(reconnect));
    assertTrue(proxy.cuts() > 20, proxy.cuts() + " cuts");
    if (reconnect) {
      assertEquals(Set.of(CMQC.MQRC_BACKED_OUT), reasons);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void acrossKills(boolean reconnect) throws Exception {
    List<Future<Void>> workers = startWorkers(reconnect);
    int share = MESSAGES / (KILLS + 1);
    for (int kill = 0; kill < KILLS; kill++) {
      int before = commits.get();
      allowance.drainPermits();
      allowance.release(share);
      eventually("work is done", () -> commits.get() > before + share / 4 || anyDone(workers));
      server.kill();
      proxy.leadTo(0);
      port = server.start();
      proxy.leadTo(port);
    }
    allowance.release(10 * MESSAGES);
    finish(workers);
    assertTrue(!reasons.isEmpty(), "no kill fell within a transaction");
  }

  private static ConnectionFactory factory(int port, boolean reconnect) throws JMSException {
    MQConnectionFactory factory = new MQConnectionFactory();
    factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
    factory.setConnectionNameList("127.0.0.1(" + port + ")");
    factory.setChannel(Server.CHANNEL);
    factory.setClientReconnectOptions(
        reconnect ? WMQConstants.WMQ_CLIENT_RECONNECT : WMQConstants.WMQ_CLIENT_RECONNECT_DISABLED);
    return factory;
  }

  private List<Future<Void>> startWorkers(boolean reconnect) throws JMSException {
    ConnectionFactory factory = factory(proxy.port(), reconnect);
    return IntStream.range(0, WORKERS)
        .mapToObj(i -> threads.submit(() -> work(factory, reconnect)))
        .toList();
  }

  private static boolean anyDone(List<Future<Void>> workers) {
    return workers.stream().anyMatch(Future::isDone);
  }

  private Void work(ConnectionFactory factory, boolean reconnect) throws Exception {
    while (!finished) {
      boolean connected = false;
      try (Connection connection = factory.createConnection()) {
        Session session = connection.createSession(Session.SESSION_TRANSACTED);
        connected = true;
        MessageConsumer in = session.createConsumer(session.createQueue("IN"));
        MessageProducer out = session.createProducer(session.createQueue("OUT"));
        connection.start();
        while (!finished) {
          try {
            move(session, in, out);
          } catch (JMSException e) {
            reasons.add(reasonOf(e));
            expect(e, reconnect ? AFTER_RECONNECTING : Set.of());
            session.rollback();
          }
        }
      } catch (JMSException e) {
        if (connected && reconnect) {
          throw e;
        }
        expect(e, WITHOUT_A_CONNECTION);
      }
    }
    return null;
  }

  private static void expect(JMSException e, Set<Integer> expected) throws JMSException {
    if (!expected.contains(reasonOf(e))) {
      throw e;
    }
  }

  private static int reasonOf(JMSException e) {
    return assertInstanceOf(MQException.class, e.getLinkedException(), e::toString).getReason();
  }

  private void move(Session session, MessageConsumer in, MessageProducer out) throws Exception {
    Message message = in.receive(50);
    if (message != null) {
      String text = message.getBody(String.class);
      out.send(session.createTextMessage(text));
      assertTrue(allowance.tryAcquire(30, TimeUnit.SECONDS));
      session.commit();
      assertTrue(committed.add(text), text + " was received again after its commit");
      commits.incrementAndGet();
    }
  }

  /** Takes what reaches OUT until there is enough, and then looks for any more. */
  private void finish(List<Future<Void>> workers) throws Exception {
    List<String> arrived = new ArrayList<>();
    try (JMSContext context = factory(port, false).createContext(JMSContext.SESSION_TRANSACTED)) {
      JMSConsumer out = context.createConsumer(context.createQueue("OUT"));
      eventually("all have arrived", () -> take(out, arrived) >= MESSAGES || anyDone(workers));
      finished = true;
      for (Future<Void> worker : workers) {
        worker.get();
      }
      take(out, arrived);
      take(context.createConsumer(context.createQueue("IN")), arrived);
    }
    assertEquals(TEXTS, arrived.stream().sorted().toList());
  }

  private static int take(JMSConsumer consumer, List<String> into) {
    for (String text; (text = consumer.receiveBodyNoWait(String.class)) != null; ) {
      into.add(text);
    }
    return into.size();
  }
}
