package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQGMO_ACCEPT_TRUNCATED_MSG;
import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_FIRST;
import static com.ibm.mq.constants.CMQC.MQGMO_BROWSE_NEXT;
import static com.ibm.mq.constants.CMQC.MQMO_MATCH_CORREL_ID;
import static com.ibm.mq.constants.CMQC.MQMO_MATCH_MSG_ID;
import static com.ibm.mq.constants.CMQC.MQMO_MATCH_MSG_TOKEN;
import static com.ibm.mq.constants.CMQC.MQOO_BROWSE;
import static com.ibm.mq.constants.CMQC.MQRC_NO_MSG_AVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.mapping.Mapping;
import jakarta.jms.JMSException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Passes over the poison messages that no queue would take, so that they stay on their own queue
 * and do not block it. While there are any, a consumer browses for the first other message and gets
 * that by its identifiers. The caller has the link's turn.
 */
final class Bypass {
  /** How often a consumer looks, since a get cannot wait for a message other than these. */
  static final long POLL_MILLIS = 100;

  private static final int MAX_MESSAGES = 100;

  /**
   * How long a message is passed over before it is got again, to see if it can be moved by then.
   */
  private static final long RETRY_NANOS = SECONDS.toNanos(30);

  /**
   * A message that is passed over. Its token tells it from others with the same identifiers, but is
   * empty if it was put back, since a put does not return the new one.
   */
  record Key(MessageKey ids, String token) {
    static Key inPlace(GetCall get) {
      return new Key(MessageKey.of(get.md), HexFormat.of().formatHex(get.gmo.msgToken));
    }

    static Key putBack(GetCall get) {
      return new Key(MessageKey.of(get.md), "");
    }
  }

  private final Source source;
  private final Mapping mapping;

  /** When each message was last left on the queue. */
  private final Map<Key, Long> stuck = new ConcurrentHashMap<>();

  private Source browsed;

  Bypass(Source source, Mapping mapping) {
    this.source = source;
    this.mapping = mapping;
  }

  boolean isActive() {
    return !stuck.isEmpty();
  }

  boolean contains(GetCall get) {
    return stuck.containsKey(keyOf(get));
  }

  private Key keyOf(GetCall get) {
    Key inPlace = Key.inPlace(get);
    return stuck.containsKey(inPlace) ? inPlace : Key.putBack(get);
  }

  /** Passes over a message from now on, unless there are too many or the user may not browse. */
  boolean add(Key key) {
    if (stuck.size() >= MAX_MESSAGES && !stuck.containsKey(key)) {
      return false;
    }
    if (browsed == null) {
      try {
        browsed =
            source.isSubscription()
                ? source
                : Source.open(source.link(), source.destination(), source.selector(), MQOO_BROWSE);
      } catch (JMSException e) {
        Log.warn("A poison message cannot be passed over, so the program is given it.", e);
        return false;
      }
    }
    stuck.put(key, System.nanoTime());
    return true;
  }

  /**
   * Runs a get, with no wait, for the first message that is not passed over.
   *
   * @param unitIsEmpty is false if a message may have been put back where a browse cannot yet see
   *     it
   */
  Result get(GetCall get, boolean unitIsEmpty) throws JMSException {
    Set<Key> present = new HashSet<>();
    for (int step = MQGMO_BROWSE_FIRST; ; step = MQGMO_BROWSE_NEXT) {
      GetCall browse = browsed.get(mapping, step | MQGMO_ACCEPT_TRUNCATED_MSG);
      browse.room = 0;
      Result result = source.link().call(browse);
      if (result.reason() == MQRC_NO_MSG_AVAILABLE && unitIsEmpty) {
        stuck.keySet().retainAll(present);
      }
      if (result.failed()) {
        return result;
      }
      Key key = keyOf(browse);
      Long since = stuck.get(key);
      if (since != null && System.nanoTime() - since < RETRY_NANOS) {
        present.add(key);
        continue;
      }
      get.md.msgID = browse.md.msgID;
      get.md.correlID = browse.md.correlID;
      get.gmo.matchOptions = MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID;
      // Only if need be, since a link that may reconnect to any queue manager refuses tokens.
      if (present.stream().anyMatch(passed -> passed.ids().equals(key.ids()))) {
        get.gmo.msgToken = browse.gmo.msgToken;
        get.gmo.matchOptions |= MQMO_MATCH_MSG_TOKEN;
      }
      return source.link().call(get);
    }
  }

  void close() throws JMSException {
    if (browsed != null && !source.isSubscription()) {
      browsed.close();
    }
  }
}
