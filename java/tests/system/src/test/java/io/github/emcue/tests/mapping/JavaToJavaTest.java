package io.github.emcue.tests.mapping;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.ibm.mq.constants.CMQC;
import jakarta.jms.DeliveryMode;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** The parts of the mapping that need the queue manager to act. */
class JavaToJavaTest extends Fixture {
  @Test
  void aReportAnswersItsOptions() throws Exception {
    MapMessage message = session.createMapMessage();
    message.setString("long", "x".repeat(500));
    message.setJMSReplyTo(session.createQueue("REPLY"));
    message.setIntProperty("JMS_IBM_Report_COA", CMQC.MQRO_COA_WITH_DATA);
    send("Q", message);
    Message report = receive("REPLY", Message.class);
    assertEquals(CMQC.MQFB_COA, report.getIntProperty("JMS_IBM_Feedback"));
    assertEquals(CMQC.MQMT_REPORT, report.getIntProperty("JMS_IBM_MsgType"));
    assertEquals(message.getJMSMessageID(), report.getJMSCorrelationID());
    assertEquals(
        CMQC.MQRO_COA_WITH_DATA,
        receive("Q", MapMessage.class).getIntProperty("JMS_IBM_Report_COA"));
  }

  @Test
  void theQueuesDefaultsCanBeAskedFor() throws Exception {
    manager.mqsc("ALTER QLOCAL(Q) DEFPRTY(8) DEFPSIST(NO)");
    send("queue:///Q?priority=-1&persistence=-1", session.createMessage());
    Message message = receive("Q", Message.class);
    assertEquals(8, message.getJMSPriority());
    assertEquals(DeliveryMode.NON_PERSISTENT, message.getJMSDeliveryMode());
  }

  @Test
  void aMessageWhoseDescriptorWasReadCanBeSentOnWithIt() throws Exception {
    TextMessage sent = session.createTextMessage("body");
    send("Q", sent);
    TextMessage message = receive("queue:///Q?mdReadEnabled=true", TextMessage.class);
    assertEquals("MQHRF2  ", message.getStringProperty("JMS_IBM_MQMD_Format"));
    assertArrayEquals(
        HexFormat.of().parseHex(sent.getJMSMessageID().substring(3)),
        (byte[]) message.getObjectProperty("JMS_IBM_MQMD_MsgId"));
    send("queue:///REPLY?mdWriteEnabled=true&mdMessageContext=2", message);
    TextMessage copy = receive("REPLY", TextMessage.class);
    assertEquals(sent.getJMSMessageID(), copy.getJMSMessageID());
    assertEquals("body", copy.getText());
    assertFalse(copy.propertyExists("JMS_IBM_MQMD_MsgId"));
  }

  @Test
  void aRetainedPublicationSaysSoAndKeepsItsGroup() throws Exception {
    Topic topic = session.createTopic("retained/price");
    TextMessage sent = session.createTextMessage("7");
    sent.setIntProperty("JMS_IBM_Retain", 1);
    sent.setStringProperty("JMSXGroupID", "g");
    sent.setIntProperty("JMSXGroupSeq", 2);
    try (MessageProducer producer = session.createProducer(topic)) {
      producer.send(sent);
    }
    try (MessageConsumer consumer = session.createConsumer(topic)) {
      Message message = consumer.receive(WAIT);
      assertEquals(1, message.getIntProperty("JMS_IBM_Retain"));
      assertEquals(
          "g 2",
          message.getStringProperty("JMSXGroupID") + " " + message.getIntProperty("JMSXGroupSeq"));
      assertEquals(topic, message.getJMSDestination());
      assertNull(message.getJMSCorrelationID());
    }
  }

  @Test
  void aMessageIsUnchangedByWayOfAnMqrfh2() throws Exception {
    TextMessage sent = session.createTextMessage(null);
    sent.setJMSType("t<&>");
    Object[] values = {
      null,
      "",
      " \0\r\n<&> ",
      true,
      (byte) -1,
      (short) 2,
      3,
      Long.MIN_VALUE,
      Float.NaN,
      1e-300,
      Double.NEGATIVE_INFINITY
    };
    for (int i = 0; i < values.length; i++) {
      sent.setObjectProperty("p$" + i, values[i]);
    }
    sent.setStringProperty("jms.Dst", "mine");
    send("Q", sent);
    send("queue:///Q?messageBody=1", receive("queue:///Q?messageBody=1", Message.class));
    TextMessage message = receive("Q", TextMessage.class);
    assertNull(message.getText());
    assertEquals("t<&>", message.getJMSType());
    assertEquals("mine", message.getStringProperty("jms.Dst"));
    assertEquals(sent.getJMSTimestamp(), message.getJMSTimestamp());
    for (int i = 0; i < values.length; i++) {
      assertEquals(values[i], message.getObjectProperty("p$" + i));
    }
  }
}
