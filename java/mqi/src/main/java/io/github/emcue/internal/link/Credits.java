package io.github.emcue.internal.link;

import static com.ibm.mq.constants.CMQC.MQPMO_NEW_CORREL_ID;
import static com.ibm.mq.constants.CMQC.MQPMO_NEW_MSG_ID;

import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.PutCall;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The one-way puts that a queue manager has allowed on a connection. */
final class Credits {
  /** The options that a one-way put carries out itself, and leaves out of its frame. */
  static final int NEW_IDS = MQPMO_NEW_MSG_ID | MQPMO_NEW_CORREL_ID;

  private static final int MAX_KINDS = 1024;
  private static final int COUNTER_OFFSET = 16;
  private static final byte[] NO_ID = new byte[24];

  /** All that decides whether a put is asynchronous, and which of its fields are outputs. */
  record Kind(int handle, int options, int persistence, int flags, boolean noMsgID, Target target) {
    static Kind of(PutCall put) {
      boolean noMsgID = Arrays.equals(put.md.msgID, NO_ID);
      Target target = put.od == null ? null : Target.of(put.od);
      return new Kind(
          put.handle, put.pmo.options, put.md.persistence, put.md.msgFlags, noMsgID, target);
    }
  }

  private record Target(int type, String name, String qMgrName, String topic, String alternate) {
    static Target of(OD od) {
      return new Target(
          od.objectType, od.objectName, od.objectQMgrName, od.objectString, od.alternateUserID);
    }
  }

  private static final class Credit {
    int puts;
    byte[] nextID;
    boolean newMsgID;
    byte[] qName;
    byte[] qMgrName;

    byte[] takeID() {
      byte[] id = nextID.clone();
      ByteBuffer counter = ByteBuffer.wrap(nextID);
      counter.putLong(COUNTER_OFFSET, counter.getLong(COUNTER_OFFSET) + 1);
      return id;
    }
  }

  private final Map<Kind, Credit> credits = new HashMap<>();

  /** Reports whether a put may go one way, and if so gives it its outputs. */
  boolean spend(Kind kind, PutCall put) {
    Credit credit = credits.get(kind);
    boolean toList = put.records != null || (put.od != null && put.od.recsPresent != 0);
    if (credit == null || credit.puts == 0 || toList || put.delay != 0) {
      return false;
    }
    credit.puts--;
    if (credit.newMsgID) {
      put.md.msgID = credit.takeID();
    }
    if ((kind.options() & MQPMO_NEW_CORREL_ID) != 0) {
      put.md.correlID = credit.takeID();
    }
    put.pmo.resolvedQName = credit.qName.clone();
    put.pmo.resolvedQMgrName = credit.qMgrName.clone();
    return true;
  }

  /** Takes the credit in the reply to a put, which was sent with that MsgID. */
  void replace(Kind kind, PutCall put, byte[] sentMsgID, boolean failed) {
    credits.remove(kind);
    if (failed || put.creditPuts <= 0) {
      return;
    }
    if (credits.size() == MAX_KINDS) {
      credits.clear();
    }
    Credit credit = new Credit();
    credit.puts = put.creditPuts;
    credit.nextID = put.creditFirstID.clone();
    credit.newMsgID =
        (kind.options() & MQPMO_NEW_MSG_ID) != 0 || !Arrays.equals(put.md.msgID, sentMsgID);
    credit.qName = put.pmo.resolvedQName.clone();
    credit.qMgrName = put.pmo.resolvedQMgrName.clone();
    credits.put(kind, credit);
  }

  void forget(int handle) {
    credits.keySet().removeIf(kind -> kind.handle() == handle);
  }
}
