package io.github.emcue.jakarta.internal.mapping;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.msg.client.jakarta.jms.JmsReadablePropertyContext;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import io.github.emcue.internal.format.NumericEncoding;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.jakarta.internal.message.Acknowledger;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;

/** One connection's mapping. It is immutable. */
public final class Mapping {
  /** Any handle makes the queue manager return the properties as a list. */
  private static final long MESSAGE_HANDLE = 1;

  private final ReplyTo replyTo;
  private final boolean standardMapNames;

  /** Takes the name of the queue manager that was reached, and the factory's settings. */
  public Mapping(String queueManagerName, JmsReadablePropertyContext settings) throws JMSException {
    replyTo =
        new ReplyTo(
            queueManagerName.strip(), isOn(settings, WMQConstants.WMQ_TARGET_CLIENT_MATCHING));
    standardMapNames = isOn(settings, WMQConstants.WMQ_MAP_NAME_STYLE);
  }

  private static boolean isOn(JmsReadablePropertyContext settings, String name)
      throws JMSException {
    return !settings.propertyExists(name) || settings.getBooleanProperty(name);
  }

  /** Returns the options that a destination's sends need, beside MQOO_OUTPUT. */
  public static int openOptions(MQDestination destination) throws JMSException {
    return switch (destination.getMQMDMessageContext()) {
      case WMQConstants.WMQ_MDCTX_SET_ALL_CONTEXT -> CMQC.MQOO_SET_ALL_CONTEXT;
      case WMQConstants.WMQ_MDCTX_SET_IDENTITY_CONTEXT -> CMQC.MQOO_SET_IDENTITY_CONTEXT;
      default -> 0;
    };
  }

  /** Prepares the put of any provider's message. */
  public Outgoing outgoing(Message message, MQDestination destination, SendOptions options)
      throws JMSException {
    return new Outgoing(message, destination, options, standardMapNames);
  }

  /** Returns a get of any message. The caller adds the handle, the wait and the syncpoint. */
  public GetCall get(MQDestination destination) throws JMSException {
    GetCall get = new GetCall();
    get.md.version = CMQC.MQMD_VERSION_2;
    get.gmo.version = CMQC.MQGMO_VERSION_4;
    get.gmo.matchOptions = CMQC.MQMO_NONE;
    get.room = Protocol.MAX_MESSAGE_LENGTH;
    if (destination.getMessageBodyStyle() != WMQConstants.WMQ_MESSAGE_BODY_MQ) {
      get.gmo.options |= CMQC.MQGMO_PROPERTIES_IN_HANDLE;
      get.gmo.msgHandle = MESSAGE_HANDLE;
    }
    if (destination.getReceiveConversion() == WMQConstants.WMQ_RECEIVE_CONVERSION_QMGR) {
      get.convert = true;
      get.gmo.options |= CMQC.MQGMO_CONVERT;
      get.md.codedCharSetID = destination.getReceiveCCSID();
      get.md.encoding = NumericEncoding.NORMAL;
    }
    return get;
  }

  /**
   * Returns a get's reply as a read-only message. The acknowledger may be null.
   *
   * @throws MessageFormatException if its MQRFH2, map or stream is damaged
   */
  public Message received(GetCall reply, MQDestination from, Acknowledger acknowledger)
      throws JMSException {
    Incoming incoming = new Incoming(reply, from, replyTo);
    try {
      return from.getMessageBodyStyle() == WMQConstants.WMQ_MESSAGE_BODY_MQ
          ? incoming.asBytes(acknowledger)
          : incoming.decoded(acknowledger);
    } catch (MessageFormatException e) {
      // A report has the format of its original, and perhaps only the start of its data.
      if (reply.md.msgType == CMQC.MQMT_REPORT) {
        return incoming.asBytes(acknowledger);
      }
      throw e;
    }
  }

  /** Returns a get's reply as a BytesMessage of its data, however damaged that is. */
  public Message undecoded(GetCall reply, MQDestination from, Acknowledger acknowledger)
      throws JMSException {
    return new Incoming(reply, from, replyTo).asBytes(acknowledger);
  }
}
