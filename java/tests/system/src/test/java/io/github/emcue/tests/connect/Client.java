package io.github.emcue.tests.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.connect.Connector;
import io.github.emcue.internal.connect.Settings;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.junit.QueueManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A link, with the calls and checks that tests repeat. */
public record Client(Link link) implements AutoCloseable {
  public static Settings settings(QueueManager qm) {
    Settings settings = new Settings();
    settings.transport = Settings.Transport.CLIENT;
    settings.host = qm.host();
    settings.port = qm.port();
    settings.channel = qm.channel();
    return settings;
  }

  public static Client connect(Settings settings) throws ConnectException {
    return connect(settings, Map.of());
  }

  public static Client connect(Settings settings, Map<String, String> environment)
      throws ConnectException {
    return new Client(Connector.connect(settings, environment));
  }

  /** Returns the name of the queue manager that the settings lead to. */
  public static String reached(Settings settings, Map<String, String> environment)
      throws ConnectException {
    try (Client client = connect(settings, environment)) {
      return client.link.connection().resolvedQMgrName;
    }
  }

  public static ConnectException assertRefused(int reason, String explanation, Settings settings) {
    return assertRefused(reason, explanation, settings, Map.of());
  }

  public static ConnectException assertRefused(
      int reason, String explanation, Settings settings, Map<String, String> environment) {
    var refusal = assertThrows(ConnectException.class, () -> reached(settings, environment));
    assertReason(reason, refusal.result());
    assertTrue(refusal.result().why().contains(explanation), refusal.result().why());
    return refusal;
  }

  public static void assertReason(int reason, Result result) {
    assertEquals(reason, result.reason(), result::toString);
  }

  public static void eventually(String what, BooleanSupplier condition) {
    long began = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() - began < SECONDS.toNanos(30), "timed out until " + what);
      LockSupport.parkNanos(MILLISECONDS.toNanos(5));
    }
  }

  public <T extends Call> T succeed(T call) {
    assertReason(CMQC.MQRC_NONE, link.call(call));
    return call;
  }

  public OpenCall open(String queue, int options) {
    OpenCall open = new OpenCall();
    open.od.objectName = queue;
    open.options = options;
    return succeed(open);
  }

  public int open(String queue) {
    return open(queue, CMQC.MQOO_OUTPUT | CMQC.MQOO_INPUT_SHARED).handle;
  }

  public static PutCall put(int handle, String text, int options) {
    PutCall put = new PutCall();
    put.handle = handle;
    put.body = text.getBytes(UTF_8);
    put.pmo.options = options;
    return put;
  }

  public static GetCall get(int handle, int options) {
    GetCall get = new GetCall();
    get.handle = handle;
    get.room = Protocol.MAX_MESSAGE_LENGTH;
    get.gmo.options = options;
    get.gmo.waitInterval = CMQC.MQWI_UNLIMITED;
    return get;
  }

  /** Gets every message of a queue, outside syncpoint. */
  public List<String> drain(int handle) {
    List<String> texts = new ArrayList<>();
    while (true) {
      GetCall get = get(handle, CMQC.MQGMO_NO_SYNCPOINT);
      Result result = link.call(get);
      if (result.failed()) {
        assertReason(CMQC.MQRC_NO_MSG_AVAILABLE, result);
        return texts;
      }
      texts.add(new String(get.data, UTF_8));
    }
  }

  @Override
  public void close() {
    link.abort();
  }
}
