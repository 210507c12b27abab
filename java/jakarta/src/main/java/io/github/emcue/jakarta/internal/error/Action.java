package io.github.emcue.jakarta.internal.error;

import static com.ibm.mq.constants.CMQC.MQRC_BACKED_OUT;
import static com.ibm.mq.constants.CMQC.MQRC_CONN_TAG_IN_USE;
import static com.ibm.mq.constants.CMQC.MQRC_HANDLE_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_MAX_CONNS_LIMIT_REACHED;
import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static com.ibm.mq.constants.CMQC.MQRC_NO_SUBSCRIPTION;
import static com.ibm.mq.constants.CMQC.MQRC_OBJECT_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_DELETED;
import static com.ibm.mq.constants.CMQC.MQRC_Q_SPACE_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_Q_TYPE_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SECURITY_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SELECTION_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_SELECTION_STRING_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SELECTOR_SYNTAX_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_STORAGE_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_TOPIC_STRING_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_ALIAS_BASE_Q;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_OBJECT_NAME;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_OBJECT_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQRC_UNKNOWN_REMOTE_Q_MGR;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.INSERT_NAME;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.INSERT_COMP_CODE;
import static com.ibm.msg.client.jakarta.wmq.common.CommonConstants.INSERT_REASON;

import com.ibm.mq.MQException;
import com.ibm.mq.constants.MQConstants;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.Result;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Objects;

/** What the client was doing when a call to the queue manager failed. */
public enum Action {
  CONNECT("JMSWMQ0018", "Failed to connect to queue manager '%s'."),
  DISCONNECT("JMSWMQ0019", "Failed to disconnect from queue manager '%s'."),
  OPEN_QUEUE("JMSWMQ2008", "Failed to open MQ queue '%s'."),
  OPEN_TOPIC("JMSWMQ2006", "Failed to open MQ topic '%s'."),
  OPEN_TEMPORARY("JMSWMQ3000", "Failed to create a temporary queue from '%s'."),
  CLOSE("JMSWMQ2000", "Failed to close destination '%s'."),
  PUT("JMSWMQ2007", "Failed to send a message to destination '%s'."),
  PUBLISH("JMSWMQ2020", "Failed to publish a message to topic '%s'."),
  GET("JMSWMQ2002", "Failed to get a message from destination '%s'."),
  SUBSCRIBE("JMSWMQ0026", "Failed to subscribe to topic '%s'."),
  UNSUBSCRIBE("JMSWMQ0025", "Failed to remove subscription '%s'."),
  INQUIRE("JMSWMQ2011", "Failed to inquire about '%s'."),
  COMMIT("JMSCMQ0002", "Failed to commit the work done on '%s'."),
  ROLLBACK("JMSCMQ0002", "Failed to roll back the work done on '%s'."),
  BROKEN("JMSWMQ1107", "The connection to queue manager '%s' has broken.");

  private static final String NOT_AUTHENTICATED = "JMSWMQ2013";

  private final String code;
  private final String summary;

  Action(String code, String summary) {
    this.code = code;
    this.summary = summary;
  }

  /** Returns the exception for a result. The name is that of the object acted on. */
  public JMSException failed(String name, Result result) {
    return failed(name, result, null);
  }

  /** Also puts a cause, such as a socket's exception, beneath the linked MQException. */
  public JMSException failed(String name, Result result, Throwable cause) {
    int reason = result.reason();
    String subject = Objects.toString(name, "");
    String explanation =
        result.why().isEmpty() ? MQConstants.lookupReasonCode(reason) : result.why();
    Kind kind = kind(reason);
    String errorCode = this == CONNECT && kind == Kind.SECURITY ? NOT_AUTHENTICATED : code;
    if (kind == Kind.CLIENT) {
      errorCode = Problem.CLIENT_ID_IN_USE.code();
    }
    JMSException exception =
        kind.make(
            errorCode + ": " + summary.replace("%s", subject) + " Cause: " + explanation,
            errorCode,
            explanation,
            "See what `mqrc " + reason + "` says, and the queue manager's error log.",
            Map.of(
                INSERT_NAME, subject, INSERT_COMP_CODE, result.compCode(), INSERT_REASON, reason));
    MQException linked = MQExceptions.linked(result);
    if (cause != null) {
      linked.initCause(cause);
    }
    exception.setLinkedException(linked);
    return exception;
  }

  private static Kind kind(int reason) {
    return switch (reason) {
      case MQRC_NOT_AUTHORIZED, MQRC_SECURITY_ERROR -> Kind.SECURITY;
      case MQRC_CONN_TAG_IN_USE -> Kind.CLIENT;
      case MQRC_UNKNOWN_OBJECT_NAME,
          MQRC_UNKNOWN_ALIAS_BASE_Q,
          MQRC_UNKNOWN_OBJECT_Q_MGR,
          MQRC_UNKNOWN_REMOTE_Q_MGR,
          MQRC_OBJECT_NAME_ERROR,
          MQRC_Q_DELETED,
          MQRC_Q_TYPE_ERROR,
          MQRC_TOPIC_STRING_ERROR,
          MQRC_NO_SUBSCRIPTION ->
          Kind.DESTINATION;
      case MQRC_SELECTOR_SYNTAX_ERROR, MQRC_SELECTION_STRING_ERROR, MQRC_SELECTION_NOT_AVAILABLE ->
          Kind.SELECTOR;
      case MQRC_Q_SPACE_NOT_AVAILABLE,
          MQRC_STORAGE_NOT_AVAILABLE,
          MQRC_HANDLE_NOT_AVAILABLE,
          MQRC_MAX_CONNS_LIMIT_REACHED ->
          Kind.RESOURCE;
      case MQRC_BACKED_OUT -> Kind.ROLLED_BACK;
      default -> Kind.GENERAL;
    };
  }
}
