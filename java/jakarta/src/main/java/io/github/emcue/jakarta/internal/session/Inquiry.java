package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQCO_NONE;
import static com.ibm.mq.constants.CMQC.MQOO_INQUIRE;
import static com.ibm.mq.constants.CMQC.MQOT_Q_MGR;

import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.InquireCall;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Result;
import java.util.List;

/** Some attributes of an object, if the result says that they could be read. */
record Inquiry(Result result, List<Integer> numbers, String text) {
  /** Room for a queue's name or a queue manager's id. */
  private static final int TEXT_ROOM = 48;

  /** Reads attributes, of which one at most is text. */
  static Inquiry of(SharedLink link, int handle, Integer... selectors) {
    InquireCall call = new InquireCall();
    call.handle = handle;
    call.selectors = List.of(selectors);
    call.intRoom = selectors.length;
    call.charRoom = TEXT_ROOM;
    Result result = link.call(call);
    return new Inquiry(result, call.ints, FixedText.trimmed(call.chars));
  }

  static Inquiry of(SharedLink link, OD object, Integer... selectors) {
    OpenCall open = new OpenCall();
    open.od = object;
    open.options = MQOO_INQUIRE;
    Result opened = link.call(open);
    if (opened.failed()) {
      return new Inquiry(opened, List.of(), "");
    }
    Inquiry inquiry = of(link, open.handle, selectors);
    link.close(open.handle, MQCO_NONE);
    return inquiry;
  }

  static Inquiry ofQueueManager(SharedLink link, Integer... selectors) {
    OD od = new OD();
    od.objectType = MQOT_Q_MGR;
    return of(link, od, selectors);
  }
}
