package io.github.emcue.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class JoinedTest {
  private static final String GATEWAY =
      """
      DEFINE QLOCAL(BO) USAGE(XMITQ)
      DEFINE QREMOTE(ORDERS) RNAME(ORDERS) RQMNAME(BO) DEFPSIST(YES)
      DEFINE CHANNEL(GW.TO.BO) CHLTYPE(SDR) CONNAME('bo.invalid(1414)') XMITQ(BO)
      START CHANNEL(GW.TO.BO)
      """;
  private static final String BACK_OFFICE =
      """
      DEFINE QLOCAL(ORDERS)
      DEFINE CHANNEL(GW.TO.BO) CHLTYPE(RCVR)
      """;

  private static QueueManager.Builder system() {
    return QueueManager.builder()
        .name("GW")
        .mqsc(GATEWAY)
        .join(QueueManager.builder().name("BO").mqsc(BACK_OFFICE).user("ann", "secret"));
  }

  private static String emcue(QueueManager qm, String... arguments) {
    var command = new ProcessBuilder(Binary.find().toString());
    command.command().addAll(List.of(arguments));
    command.environment().put("EMCUE_DATA", qm.environment().get("EMCUE_DATA"));
    return new Child(command).finish(new byte[0]);
  }

  @Test
  void aMessageCrossesToTheOtherQueueManager() {
    try (QueueManager gw = system().start()) {
      QueueManager bo = gw.joined("BO");
      assertNotEquals(gw.port(), bo.port());
      assertTrue(bo.mqsc("DISPLAY QMGR QMNAME").contains("QMNAME(BO)"));
      emcue(gw, "put", "ORDERS", "apples");
      assertEquals("apples", emcue(bo, "get", "--qmgr=BO", "--wait=60s", "ORDERS"));
      assertEquals(0, bo.depth("ORDERS"));
      assertThrows(IllegalArgumentException.class, () -> gw.joined("ABSENT"));
    }
  }

  @Test
  void aStrictEndThrowsForWhatAStoppedChannelLeft() {
    QueueManager gw = system().strict().start();
    gw.joined("BO").inject(Fault.onChannel("GW.TO.BO").stop());
    assertEquals(1, gw.joined("BO").pendingFaults());
    emcue(gw, "put", "ORDERS", "apples");
    String message = assertThrows(IllegalStateException.class, gw::close).getMessage();
    assertTrue(message.contains("queue BO of GW: channel GW.TO.BO is stopped"), message);
  }

  @Test
  void namesMustDiffer() {
    var twins = QueueManager.builder().join(QueueManager.builder());
    assertThrows(IllegalArgumentException.class, twins::build);
  }
}
