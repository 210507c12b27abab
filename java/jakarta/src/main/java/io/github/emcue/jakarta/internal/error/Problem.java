package io.github.emcue.jakarta.internal.error;

import static com.ibm.msg.client.jakarta.jms.JmsConstants.INSERT_NAME;
import static com.ibm.msg.client.jakarta.jms.JmsConstants.INSERT_VALUE;

import jakarta.jms.JMSException;
import java.util.Map;

/**
 * The errors that the client finds by itself, which have no reason code. Codes that start with
 * JMSEMC are emcue's own, for errors whose code in IBM's client is not known.
 */
public enum Problem {
  BAD_VALUE("JMSCC0005", Kind.GENERAL, "Give a value that is allowed."),
  BAD_DESTINATION_NAME("JMSCC0005", Kind.DESTINATION, "Correct the destination's name or URI."),
  UNKNOWN_PROVIDER("JMSCC0091", Kind.GENERAL, "Pass WMQ_PROVIDER or JAKARTA_WMQ_PROVIDER."),
  NOT_SUPPORTED("JMSEMC0001", Kind.GENERAL, "Change the program or its settings to do without it."),
  NO_DESTINATION("JMSCC0029", Kind.DESTINATION, "Give a queue or a topic."),
  BAD_DESTINATION("JMSCC0096", Kind.DESTINATION, "Give a destination that suits the call."),

  CONNECTION_CLOSED("JMSCC0008", Kind.STATE, "Create a new connection."),
  SESSION_CLOSED("JMSCC0020", Kind.STATE, "Create a new session."),
  PRODUCER_CLOSED("JMSCC0026", Kind.STATE, "Create a new producer."),
  CONSUMER_CLOSED("JMSCC0032", Kind.STATE, "Create a new consumer."),
  NOT_TRANSACTED("JMSCC0014", Kind.STATE, "Create the session as a transacted one."),
  TRANSACTED("JMSCC0021", Kind.STATE, "Call rollback instead."),
  SESSION_IS_ASYNCHRONOUS("JMSCC0033", Kind.STATE, "Use another session for calls that wait."),
  ILLEGAL_STATE("JMSEMC0002", Kind.STATE, "Make the call where the JMS specification allows it."),
  BAD_CLIENT_ID("JMSCC0101", Kind.CLIENT, "Give a client id that is not empty."),
  CLIENT_ID_IN_USE("JMSCC0111", Kind.CLIENT, "Give each connection its own client id."),
  CLIENT_ID_TOO_LATE("JMSCC3031", Kind.STATE, "Set the client id first, or on the factory."),
  CLIENT_ID_FIXED("JMSCC3032", Kind.STATE, "Set the client id only once."),
  BAD_SELECTOR("JMSEMC0003", Kind.SELECTOR, "Correct the selector."),
  INTERRUPTED("JMSEMC0006", Kind.GENERAL, "To end a receive with null, close its consumer."),

  BODY_NOT_WRITEABLE("JMSCC0039", Kind.NOT_WRITEABLE, "Call clearBody first."),
  PROPERTIES_NOT_WRITEABLE("JMSCC0040", Kind.NOT_WRITEABLE, "Call clearProperties first."),
  BODY_NOT_READABLE("JMSCC0038", Kind.NOT_READABLE, "Call reset first."),
  END_OF_MESSAGE("JMSEMC0004", Kind.END, "Read no more than the sender wrote."),
  BAD_CONVERSION("JMSCC0041", Kind.FORMAT, "Use the type that the value has."),
  BAD_VALUE_TYPE("JMSCC0083", Kind.FORMAT, "Give a primitive or a String."),
  UNMAPPABLE(
      "JMSCMQ1049", Kind.FORMAT, "Correct the CCSID, or set JMS_IBM_Unmappable_Action to REPLACE."),
  UNKNOWN_CHARACTER_SET("JMSCMQ1046", Kind.FORMAT, "Use a CCSID that emcue or the JVM has."),
  BAD_PROPERTY_NAME("JMSCC0049", Kind.FORMAT, "Use a Java identifier as the name."),
  RESERVED_PROPERTY_NAME("JMSCC0050", Kind.FORMAT, "Use a name that JMS does not reserve."),
  BAD_PROPERTY_TYPE("JMSCC0051", Kind.FORMAT, "Set the property with the type that it needs."),
  NOT_SERIALIZED("JMSCC0052", Kind.FORMAT, "Make all that the object holds serializable."),
  NOT_DESERIALIZED("JMSCC0053", Kind.FORMAT, "Put the class on the class path, and allow it."),
  WRONG_BODY_CLASS("JMSCC5002", Kind.FORMAT, "Ask for the class that the body has."),
  BAD_MESSAGE("JMSEMC0005", Kind.FORMAT, "Correct the program that made the message.");

  private final String code;

  @SuppressWarnings("ImmutableEnumChecker") // a constructor's reference has no state
  private final Kind kind;

  private final String userAction;

  Problem(String code, Kind kind, String userAction) {
    this.code = code;
    this.kind = kind;
    this.userAction = userAction;
  }

  public String code() {
    return code;
  }

  /** Returns the exception. The explanation is a sentence that names the cause. */
  public JMSException exception(String explanation) {
    return kind.make(code + ": " + explanation, code, explanation, userAction, Map.of());
  }

  /** Also links a cause, which may be null. */
  public JMSException exception(String explanation, Exception cause) {
    JMSException exception = exception(explanation);
    exception.setLinkedException(cause);
    return exception;
  }

  /** Returns the exception for a value that a property or argument may not have. */
  public JMSException notAllowed(String name, Object value, String allowed) {
    String explanation =
        "The value '" + value + "' is not allowed for '" + name + "'. It must be " + allowed + ".";
    Map<String, String> inserts = Map.of(INSERT_NAME, name, INSERT_VALUE, String.valueOf(value));
    return kind.make(code + ": " + explanation, code, explanation, userAction, inserts);
  }
}
