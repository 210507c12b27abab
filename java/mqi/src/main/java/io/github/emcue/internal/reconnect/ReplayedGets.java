package io.github.emcue.internal.reconnect;

import static com.ibm.mq.constants.CMQC.MQGMO_FAIL_IF_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQGMO_NO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT;
import static com.ibm.mq.constants.CMQC.MQGMO_SYNCPOINT_IF_PERSISTENT;
import static com.ibm.mq.constants.CMQC.MQGMO_WAIT;

import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.GMO;
import io.github.emcue.internal.protocol.MD;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The lost replies of gets that took a message for good. A queue manager restores such a message,
 * unless its queue ended with the connection. Then the reply is the only copy, and it waits here
 * for the same get to be made again, which is later if the first was cancelled.
 */
final class ReplayedGets {
  /** These change neither which message a get takes, nor its form. */
  private static final int IGNORED_OPTIONS =
      MQGMO_WAIT
          | MQGMO_FAIL_IF_QUIESCING
          | MQGMO_SYNCPOINT
          | MQGMO_NO_SYNCPOINT
          | MQGMO_SYNCPOINT_IF_PERSISTENT;

  /** What a get asks for. */
  record Request(int handle, int options, int matchOptions, List<ByteBuffer> ids) {
    static Request of(int handle, MD md, GMO gmo) {
      return new Request(
          handle,
          gmo.options & ~IGNORED_OPTIONS,
          gmo.matchOptions,
          List.of(
              ByteBuffer.wrap(md.msgID),
              ByteBuffer.wrap(md.correlID),
              ByteBuffer.wrap(md.groupID),
              ByteBuffer.wrap(gmo.msgToken)));
    }
  }

  private final Map<Request, Break> replies = new HashMap<>();

  void keep(Request request, Break cut) {
    replies.put(request, cut);
  }

  boolean answers(Request request) {
    return !replies.isEmpty() && replies.containsKey(request);
  }

  Break take(Request request) {
    return replies.remove(request);
  }

  void forget(int handle) {
    replies.keySet().removeIf(request -> request.handle() == handle);
  }
}
