package io.github.emcue.jakarta.internal.mapping;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.MD;
import jakarta.jms.JMSException;

/** Works out a received message's JMSReplyTo, for a connection to one queue manager. */
record ReplyTo(String queueManagerName, boolean targetClientMatching) {
  /** Returns the destination, or null. The one from the MQRFH2 may be null too. */
  MQDestination of(MD md, MQDestination fromHeader, boolean hadHeader, int style)
      throws JMSException {
    String name = FixedText.trimmed(md.replyToQ);
    String manager = FixedText.trimmed(md.replyToQMgr);
    if (fromHeader instanceof MQQueue queue
        && !name.isEmpty()
        && overrules(queue, name, manager, style)) {
      return located(queue, name, manager);
    }
    if (fromHeader != null || name.isEmpty()) {
      return fromHeader;
    }
    MQQueue queue = new MQQueue();
    if (targetClientMatching && !hadHeader) {
      queue.setTargetClient(WMQConstants.WMQ_CLIENT_NONJMS_MQ);
    }
    return located(queue, name, manager);
  }

  /**
   * By default the MQMD counts only if it leads elsewhere, so a reply queue equals the sender's.
   */
  private boolean overrules(MQQueue queue, String name, String manager, int style) {
    if (style != WMQConstants.WMQ_REPLY_TO_STYLE_DEFAULT) {
      return style == WMQConstants.WMQ_REPLY_TO_STYLE_MQMD;
    }
    String given = queue.getBaseQueueManagerName();
    return !name.equals(queue.getBaseQueueName())
        || !(manager.isEmpty() || manager.equals(given.isEmpty() ? queueManagerName : given));
  }

  private static MQQueue located(MQQueue queue, String name, String manager) throws JMSException {
    queue.setBaseQueueName(name);
    queue.setBaseQueueManagerName(manager);
    return queue;
  }
}
