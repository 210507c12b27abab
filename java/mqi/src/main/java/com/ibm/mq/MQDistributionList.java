package com.ibm.mq;

import static io.github.emcue.internal.mqi.DescriptorText.field;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.ObjectRecord;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.PutRecord;
import io.github.emcue.internal.protocol.PutRecords;
import io.github.emcue.internal.protocol.Response;
import io.github.emcue.internal.protocol.Result;
import java.util.List;

/** Several open queues, to all of which one put sends a message. */
public class MQDistributionList extends MQManagedObject {
  private final List<MQDistributionListItem> items;

  /** Opens the queues. It fails only if none opens, and each item says how its own open ended. */
  public MQDistributionList(
      MQQueueManager qMgr, MQDistributionListItem[] items, int openOptions, String alternateUserId)
      throws MQException {
    if (items == null || items.length == 0 || items.length > Protocol.MAX_LIST_LENGTH) {
      String why = "a distribution list has 1 to " + Protocol.MAX_LIST_LENGTH + " items";
      throw MQExceptions.failure(CMQC.MQRC_RECS_PRESENT_ERROR, why, qMgr);
    }
    this.items = List.of(items);
    for (int i = 0; i < items.length; i++) {
      items[i].previous = i > 0 ? items[i - 1] : null;
      items[i].next = i + 1 < items.length ? items[i + 1] : null;
    }
    OD od = descriptor(CMQC.MQOT_Q, "", "", alternateUserId);
    od.recsPresent = items.length;
    od.objects = this.items.stream().map(MQDistributionList::objectRecord).toList();
    Result result = attemptOpen(qMgr, od, openOptions);
    report(result, resolved.responses);
    if (result.failed()) { // a warning would leave the program without the list that it opened
      check(result);
    }
  }

  public MQDistributionListItem getFirstDistributionListItem() {
    return items.get(0);
  }

  public int getValidDestinationCount() {
    return resolved.knownDestCount + resolved.unknownDestCount;
  }

  public int getInvalidDestinationCount() {
    return resolved.invalidDestCount;
  }

  /** Puts a message on each queue. After MQRC_MULTIPLE_REASONS, each item has its own reason. */
  public void put(MQMessage message, MQPutMessageOptions options) throws MQException {
    checkGiven(message, CMQC.MQRC_MD_ERROR, "the message");
    checkGiven(options, CMQC.MQRC_PMO_ERROR, "the MQPutMessageOptions");
    int fields = options.recordFields;
    PutCall call = new PutCall();
    call.handle = handle();
    call.pmo.recsPresent = items.size();
    call.pmo.putMsgRecFields = fields;
    call.records = new PutRecords();
    if (fields != CMQC.MQPMRF_NONE) {
      call.records.records = items.stream().map(MQDistributionList::putRecord).toList();
    }
    Result result = putMessage(call, message, options);
    report(result, call.records.responses);
    for (int i = 0; i < call.records.records.size(); i++) {
      PutRecord record = call.records.records.get(i);
      MQDistributionListItem item = items.get(i);
      item.messageId = (fields & CMQC.MQPMRF_MSG_ID) != 0 ? record.msgID : item.messageId;
      item.correlationId =
          (fields & CMQC.MQPMRF_CORREL_ID) != 0 ? record.correlID : item.correlationId;
      item.groupId = (fields & CMQC.MQPMRF_GROUP_ID) != 0 ? record.groupID : item.groupId;
    }
    check(result);
  }

  private void report(Result result, List<Response> responses) {
    boolean each = result.reason() == CMQC.MQRC_MULTIPLE_REASONS;
    for (int i = 0; i < items.size(); i++) {
      items.get(i).completionCode = each ? responses.get(i).compCode : result.compCode();
      items.get(i).reasonCode = each ? responses.get(i).reason : result.reason();
    }
  }

  private static ObjectRecord objectRecord(MQDistributionListItem item) {
    ObjectRecord record = new ObjectRecord();
    record.objectName = DescriptorText.name(item.queueName);
    record.objectQMgrName = DescriptorText.name(item.queueManagerName);
    return record;
  }

  private static PutRecord putRecord(MQDistributionListItem item) {
    PutRecord record = new PutRecord();
    record.msgID = field(item.messageId, record.msgID);
    record.correlID = field(item.correlationId, record.correlID);
    record.groupID = field(item.groupId, record.groupID);
    record.feedback = item.feedback;
    record.accountingToken = field(item.accountingToken, record.accountingToken);
    return record;
  }
}
