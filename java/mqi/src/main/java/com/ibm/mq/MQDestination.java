package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.GregorianCalendar;

/** A queue or a topic, to which messages are put and from which they are got. */
public abstract class MQDestination extends MQManagedObject {
  MQDestination() {}

  public void put(MQMessage message) throws MQException {
    put(message, new MQPutMessageOptions());
  }

  /** Puts all of a message's data, wherever its cursor is, and updates its descriptor. */
  public void put(MQMessage message, MQPutMessageOptions options) throws MQException {
    PutCall call = new PutCall();
    call.handle = handle();
    check(putMessage(call, message, options));
  }

  public void get(MQMessage message) throws MQException {
    get(message, new MQGetMessageOptions());
  }

  /** Gets a message of any length. The message's ids select it, as the match options say. */
  public void get(MQMessage message, MQGetMessageOptions options) throws MQException {
    get(message, options, Protocol.MAX_MESSAGE_LENGTH);
  }

  /** Gets at most that many bytes. A warning is thrown with the message filled in. */
  public void get(MQMessage message, MQGetMessageOptions options, int maxMsgSize)
      throws MQException {
    checkGiven(message, CMQC.MQRC_MD_ERROR, "the message");
    checkGiven(options, CMQC.MQRC_GMO_ERROR, "the MQGetMessageOptions");
    if (maxMsgSize < 0) {
      throw MQExceptions.failure(CMQC.MQRC_BUFFER_LENGTH_ERROR, "maxMsgSize is negative", this);
    }
    GetCall call = new GetCall();
    call.handle = handle();
    call.md = message.toWire();
    call.gmo = options.toWire();
    call.room = Math.min(maxMsgSize, Protocol.MAX_MESSAGE_LENGTH);
    call.convert = (options.options & CMQC.MQGMO_CONVERT) != 0;
    if (call.convert && !connection().canConvert()) {
      String why = "this queue manager is too old to convert messages for Java; upgrade it";
      throw MQExceptions.failure(CMQC.MQRC_FUNCTION_NOT_SUPPORTED, why, this);
    }
    Result result = connection().attempt(call);
    // An unlock succeeds with no message.
    if (!result.failed() && (options.options & CMQC.MQGMO_UNLOCK) == 0) {
      message.receive(call);
      options.fromWire(call.gmo);
    }
    check(result);
  }

  /** Returns the queue manager's command level, or 0 if it cannot be inquired. */
  public int getQueueManagerCmdLevel() {
    try {
      return connectionReference.getCommandLevel();
    } catch (MQException e) {
      return 0; // the signature has no way to report it
    }
  }

  /** Returns MQOT_Q or MQOT_TOPIC. */
  public int getDestinationType() throws MQException {
    return this instanceof MQTopic ? CMQC.MQOT_TOPIC : CMQC.MQOT_Q;
  }

  /** Returns the queue manager's clock time at the queue's creation, in this JVM's time zone. */
  public GregorianCalendar getCreationDateTime() throws MQException {
    String date = getAttributeString(CMQC.MQCA_CREATION_DATE, CMQC.MQ_CREATION_DATE_LENGTH);
    String time = getAttributeString(CMQC.MQCA_CREATION_TIME, CMQC.MQ_CREATION_TIME_LENGTH);
    DateTimeFormatter layout = DateTimeFormatter.ofPattern("uuuu-MM-dd HH.mm.ss");
    LocalDateTime created = LocalDateTime.parse(date.strip() + " " + time.strip(), layout);
    return GregorianCalendar.from(created.atZone(ZoneId.systemDefault()));
  }
}
