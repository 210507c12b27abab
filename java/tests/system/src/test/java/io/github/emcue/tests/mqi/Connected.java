package io.github.emcue.tests.mqi;

import static com.ibm.mq.constants.MQConstants.MQFMT_STRING;
import static com.ibm.mq.constants.MQConstants.MQOO_BROWSE;
import static com.ibm.mq.constants.MQConstants.MQOO_INPUT_SHARED;
import static com.ibm.mq.constants.MQConstants.MQOO_INQUIRE;
import static com.ibm.mq.constants.MQConstants.MQOO_OUTPUT;
import static com.ibm.mq.constants.MQConstants.MQOO_SET;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.ibm.mq.MQDestination;
import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import io.github.emcue.junit.QueueManager;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;

/** Gives each test its own queue manager, a connection to it, and the queue Q. */
abstract class Connected {
  @RegisterExtension
  final QueueManager qm =
      QueueManager.builder().mqsc("DEFINE QLOCAL(Q) DESCR('for tests')").build();

  MQQueueManager connection;
  MQQueue queue;

  @BeforeEach
  void connect() throws MQException {
    connection = new MQQueueManager(qm.name(), qm.properties());
    queue =
        connection.accessQueue(
            "Q", MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_BROWSE | MQOO_INQUIRE | MQOO_SET);
  }

  @AfterEach
  void disconnect() throws MQException {
    connection.disconnect();
  }

  static MQMessage text(String text) throws IOException {
    MQMessage message = new MQMessage();
    message.format = MQFMT_STRING;
    message.writeString(text);
    return message;
  }

  static String textOf(MQMessage message) throws IOException {
    return message.readStringOfByteLength(message.getDataLength());
  }

  static MQGetMessageOptions getting(int options) {
    MQGetMessageOptions gmo = new MQGetMessageOptions();
    gmo.options = options;
    gmo.waitInterval = 20_000;
    return gmo;
  }

  static MQPutMessageOptions putting(int options) {
    MQPutMessageOptions pmo = new MQPutMessageOptions();
    pmo.options = options;
    return pmo;
  }

  static MQMessage get(MQDestination source, int options) throws MQException {
    MQMessage message = new MQMessage();
    source.get(message, getting(options));
    return message;
  }

  static int reason(Executable call) {
    return assertThrows(MQException.class, call).reasonCode;
  }
}
