package io.github.emcue.internal.link;

import static com.ibm.mq.constants.CMQC.MQRC_BUFFER_LENGTH_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_DATA_LENGTH_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_FUNCTION_NOT_SUPPORTED;
import static com.ibm.mq.constants.CMQC.MQRC_MSG_TOO_BIG_FOR_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQRC_OBJECT_STRING_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_PROPERTIES_TOO_BIG;
import static com.ibm.mq.constants.CMQC.MQRC_RECS_PRESENT_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_RES_OBJECT_STRING_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SELECTION_STRING_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SELECTOR_LIMIT_EXCEEDED;
import static com.ibm.mq.constants.CMQC.MQRC_SUB_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SUB_USER_DATA_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.ChannelCall;
import io.github.emcue.internal.protocol.CommandCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.InquireCall;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Property;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SD;
import io.github.emcue.internal.protocol.SetCall;
import io.github.emcue.internal.protocol.SubscribeCall;

/** Refuses the calls on which a queue manager would hang up, or that it would misunderstand. */
final class Limits {
  /** What a property counts for, beside its name and value. */
  private static final int PROPERTY_OVERHEAD = 8;

  private final ChannelCall channel;
  private final int capabilities;

  Limits(ConnectCall agreed) {
    channel = agreed.channel;
    capabilities = agreed.capabilities;
  }

  int longestCall() {
    long limit =
        channel == null ? Long.MAX_VALUE : (long) channel.maxMsgLength + Protocol.DESCRIPTOR_ROOM;
    return (int) Math.min(Protocol.MAX_PAYLOAD, limit);
  }

  Result check(Call call) {
    if (call instanceof PutCall put) {
      return check(put);
    } else if (call instanceof GetCall get) {
      return get.room < 0
          ? Result.fail(MQRC_BUFFER_LENGTH_ERROR, "the length of a get's buffer is negative")
          : needs(get.convert, Protocol.CAPABILITY_CONVERSION, "convert messages for Java");
    } else if (call instanceof OpenCall open) {
      return check(open.od);
    } else if (call instanceof SubscribeCall subscribe) {
      return check(subscribe.sd);
    } else if (call instanceof InquireCall inquire) {
      return selectors(inquire.selectors.size());
    } else if (call instanceof SetCall set) {
      return selectors(Math.max(set.selectors.size(), set.ints.size()));
    } else if (call instanceof CommandCall command) {
      return needs(command.wantRows, Protocol.CAPABILITY_TYPED_REPLIES, "answer with rows");
    }
    return Result.OK;
  }

  private Result check(PutCall put) {
    if (put.properties.size() > Protocol.MAX_PROPERTIES) {
      return Result.fail(
          MQRC_PROPERTIES_TOO_BIG,
          "a message can have at most " + Protocol.MAX_PROPERTIES + " properties");
    }
    long length = put.body.length;
    for (Property property : put.properties) {
      length += property.name.getBytes(UTF_8).length + property.value.length + PROPERTY_OVERHEAD;
    }
    if (channel != null && length > channel.maxMsgLength) {
      return Result.fail(
          MQRC_DATA_LENGTH_ERROR,
          ("the message has %d bytes and the channel carries %d; raise MAXMSGL on the"
                  + " server-connection channel, and maximumMessageLength in any channel table")
              .formatted(length, channel.maxMsgLength));
    }
    if (put.body.length > Protocol.MAX_MESSAGE_LENGTH) {
      return Result.fail(
          MQRC_MSG_TOO_BIG_FOR_Q_MGR,
          "a message can have at most " + Protocol.MAX_MESSAGE_LENGTH + " bytes");
    }
    return first(
        put.od == null ? Result.OK : check(put.od),
        needs(put.delay != 0, Protocol.CAPABILITY_DELIVERY_DELAY, "delay a delivery"));
  }

  private static Result check(OD od) {
    if (od.objects.size() > Protocol.MAX_LIST_LENGTH) {
      return Result.fail(
          MQRC_RECS_PRESENT_ERROR,
          "a distribution list can have at most " + Protocol.MAX_LIST_LENGTH + " queues");
    }
    return first(
        text(od.objectString, "topic string", MQRC_OBJECT_STRING_ERROR),
        text(od.selectionString, "selector", MQRC_SELECTION_STRING_ERROR),
        text(od.resObjectString, "resolved topic string", MQRC_RES_OBJECT_STRING_ERROR));
  }

  private Result check(SD sd) {
    boolean forJms = sd.shared || sd.noLocal || sd.unsubscribe || !sd.jMSName.isEmpty();
    return first(
        text(sd.objectString, "topic string", MQRC_OBJECT_STRING_ERROR),
        text(sd.subName, "subscription name", MQRC_SUB_NAME_ERROR),
        text(sd.jMSName, "subscription name", MQRC_SUB_NAME_ERROR),
        text(sd.subUserData, "user data", MQRC_SUB_USER_DATA_ERROR),
        text(sd.selectionString, "selector", MQRC_SELECTION_STRING_ERROR),
        text(sd.resObjectString, "resolved topic string", MQRC_RES_OBJECT_STRING_ERROR),
        needs(forJms, Protocol.CAPABILITY_JMS, "keep durable, shared or noLocal JMS consumers"));
  }

  private static Result selectors(int count) {
    return count <= Protocol.MAX_SELECTORS
        ? Result.OK
        : Result.fail(
            MQRC_SELECTOR_LIMIT_EXCEEDED,
            "one call takes at most " + Protocol.MAX_SELECTORS + " selectors");
  }

  private static Result text(String value, String name, int reason) {
    return value.getBytes(UTF_8).length <= Protocol.MAX_VAR_STRING_LENGTH
        ? Result.OK
        : Result.fail(
            reason, "the " + name + " is longer than " + Protocol.MAX_VAR_STRING_LENGTH + " bytes");
  }

  /** Fails if a capability is used, and the queue manager lacks it. */
  Result needs(boolean used, int capability, String task) {
    return !used || (capabilities & capability) != 0
        ? Result.OK
        : Result.fail(
            MQRC_FUNCTION_NOT_SUPPORTED,
            "the queue manager's release of emcue is too old to " + task + "; upgrade it");
  }

  private static Result first(Result... results) {
    for (Result result : results) {
      if (result.failed()) {
        return result;
      }
    }
    return Result.OK;
  }
}
