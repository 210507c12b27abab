package io.github.emcue.tests.mqi;

import static com.ibm.mq.constants.MQConstants.MQCA_Q_NAME;
import static com.ibm.mq.constants.MQConstants.MQCFOP_GREATER;
import static com.ibm.mq.constants.MQConstants.MQCFT_EVENT;
import static com.ibm.mq.constants.MQConstants.MQCMD_CREATE_Q;
import static com.ibm.mq.constants.MQConstants.MQCMD_DELETE_Q;
import static com.ibm.mq.constants.MQConstants.MQCMD_INQUIRE_Q;
import static com.ibm.mq.constants.MQConstants.MQCMD_INQUIRE_Q_NAMES;
import static com.ibm.mq.constants.MQConstants.MQGMO_WAIT;
import static com.ibm.mq.constants.MQConstants.MQIACF_Q_ATTRS;
import static com.ibm.mq.constants.MQConstants.MQIA_MAX_Q_DEPTH;
import static com.ibm.mq.constants.MQConstants.MQIA_OPEN_INPUT_COUNT;
import static com.ibm.mq.constants.MQConstants.MQIA_Q_TYPE;
import static com.ibm.mq.constants.MQConstants.MQOO_INPUT_SHARED;
import static com.ibm.mq.constants.MQConstants.MQOO_OUTPUT;
import static com.ibm.mq.constants.MQConstants.MQQT_LOCAL;
import static com.ibm.mq.constants.MQConstants.MQRC_NONE;
import static com.ibm.mq.constants.MQConstants.MQRC_NOT_CONNECTED;
import static com.ibm.mq.constants.MQConstants.MQRC_Q_MGR_ACTIVE;
import static com.ibm.mq.constants.MQConstants.MQRC_UNKNOWN_CHANNEL_NAME;
import static com.ibm.mq.constants.MQConstants.MQRC_UNKNOWN_OBJECT_NAME;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.ibm.mq.MQException;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueue;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.MQExceptionWrapper;
import com.ibm.mq.headers.pcf.MQCFH;
import com.ibm.mq.headers.pcf.MQCFSL;
import com.ibm.mq.headers.pcf.MQCFST;
import com.ibm.mq.headers.pcf.PCFAgent;
import com.ibm.mq.headers.pcf.PCFException;
import com.ibm.mq.headers.pcf.PCFMessage;
import com.ibm.mq.headers.pcf.PCFMessageAgent;
import com.ibm.mq.headers.pcf.PCFParameter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PcfTest extends Connected {
  private static PCFMessage inquireQueue(String name) {
    PCFMessage request = new PCFMessage(MQCMD_INQUIRE_Q);
    request.addParameter(MQCA_Q_NAME, name);
    return request;
  }

  @Test
  void anAgentCreatesAndFiltersQueues() throws Exception {
    PCFMessageAgent agent = new PCFMessageAgent(connection);
    for (int depth = 1; depth <= 3; depth++) {
      PCFMessage create = new PCFMessage(MQCMD_CREATE_Q);
      create.addParameter(MQCA_Q_NAME, "NEW." + depth);
      create.addParameter(MQIA_Q_TYPE, MQQT_LOCAL);
      create.addParameter(MQIA_MAX_Q_DEPTH, depth);
      agent.send(create);
    }
    PCFMessage request = inquireQueue("NEW.*");
    request.addParameter(MQIACF_Q_ATTRS, new int[] {MQIA_MAX_Q_DEPTH});
    request.addFilterParameter(MQIA_MAX_Q_DEPTH, MQCFOP_GREATER, 1);
    List<String> names = new ArrayList<>();
    for (PCFMessage response : agent.send(request)) {
      names.add(response.getStringParameterValue(MQCA_Q_NAME).strip());
    }
    assertEquals(List.of("NEW.2", "NEW.3"), names);
    String replies = agent.getReplyQueueName();
    agent.disconnect();
    assertEquals(
        MQRC_UNKNOWN_OBJECT_NAME, reason(() -> connection.accessQueue(replies, MQOO_OUTPUT)));
    assertEquals(
        MQRC_NOT_CONNECTED,
        assertThrows(MQDataException.class, () -> agent.send(request)).reasonCode);
  }

  @Test
  void aFailedCommandCarriesItsResponses() throws Exception {
    PCFMessageAgent agent = new PCFMessageAgent(qm.host(), qm.port(), qm.channel());
    PCFException failure =
        assertThrows(PCFException.class, () -> agent.send(inquireQueue("ABSENT")));
    assertEquals(MQRC_UNKNOWN_OBJECT_NAME, failure.reasonCode);
    assertEquals(
        ((PCFMessage[]) failure.exceptionSource).length,
        agent.send(inquireQueue("ABSENT"), false).length);
    agent.disconnect();
  }

  @Test
  void aFailedCallHasAnMQExceptionAsItsCause() {
    MQDataException failure =
        assertThrows(
            MQExceptionWrapper.class, () -> new PCFMessageAgent(qm.host(), qm.port(), "ABSENT"));
    assertEquals(
        MQRC_UNKNOWN_CHANNEL_NAME,
        assertInstanceOf(MQException.class, failure.getCause()).reasonCode);
  }

  @Test
  void thePlainAgentSpeaksEbcdic() throws Exception {
    PCFAgent agent = new PCFAgent();
    agent.setReplyQueuePrefix("MINE.");
    agent.setCharacterSet(500);
    agent.connect(connection);
    MQMessage[] responses =
        agent.send(MQCMD_INQUIRE_Q_NAMES, new PCFParameter[] {new MQCFST(MQCA_Q_NAME, "MINE.*")});
    assertEquals(MQRC_NONE, new MQCFH(responses[0]).reason);
    assertEquals(agent.getReplyQueueName(), new MQCFSL(responses[0]).strings[0].strip());
  }

  @Test
  void theOlderPackageThrowsMQException() throws Exception {
    var agent = new com.ibm.mq.pcf.PCFMessageAgent(connection);
    var request = new com.ibm.mq.pcf.PCFMessage(com.ibm.mq.pcf.CMQCFC.MQCMD_INQUIRE_Q_STATUS);
    request.addParameter(com.ibm.mq.pcf.CMQC.MQCA_Q_NAME, "Q");
    assertEquals(1, agent.send(request)[0].getIntParameterValue(MQIA_OPEN_INPUT_COUNT));
    request.initialize(MQCMD_DELETE_Q);
    request.addParameter(MQCA_Q_NAME, "ABSENT");
    assertEquals(MQRC_UNKNOWN_OBJECT_NAME, reason(() -> agent.send(request)));
  }

  @Test
  void anEventIsRead() throws Exception {
    qm.mqsc("ALTER QMGR LOCALEV(ENABLED)");
    assertEquals(
        MQRC_UNKNOWN_OBJECT_NAME, reason(() -> connection.accessQueue("ABSENT", MQOO_OUTPUT)));
    MQQueue events = connection.accessQueue("SYSTEM.ADMIN.QMGR.EVENT", MQOO_INPUT_SHARED);
    assertEquals(MQRC_Q_MGR_ACTIVE, new PCFMessage(get(events, MQGMO_WAIT)).getReason());
    PCFMessage event = new PCFMessage(get(events, MQGMO_WAIT));
    assertEquals(MQCFT_EVENT, event.getType());
    assertEquals(MQRC_UNKNOWN_OBJECT_NAME, event.getReason());
    assertEquals("ABSENT", event.getStringParameterValue(MQCA_Q_NAME).strip());
  }
}
