package io.github.emcue.tests.ibm;

import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQException;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import io.github.emcue.junit.QueueManager;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A well-known confusion: authority is given to topic objects, but JMS names topic strings. */
class SubscriptionAuthorityTest {
  @RegisterExtension
  final QueueManager queueManager =
      QueueManager.builder()
          .mqsc(
              """
      ALTER QMGR AUTHOREV(ENABLED)
      DEFINE CHANNEL(GUEST) CHLTYPE(SVRCONN) MCAUSER('mqguest')
      SET CHLAUTH(GUEST) TYPE(ADDRESSMAP) ADDRESS('127.0.0.1') USERSRC(CHANNEL) CHCKCLNT(ASQMGR)
      SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('mqguest') AUTHADD(CONNECT, INQ)
      """)
          .build();

  private MQConnectionFactory connectionFactory;
  private JMSContext context;
  private JMSConsumer subscriber;

  @BeforeEach
  void connectAsTheGuest() throws JMSException {
    connectionFactory = queueManager.connectionFactory(MQConnectionFactory.class);
    connectionFactory.setChannel("GUEST");
  }

  @AfterEach
  void disconnect() {
    if (context != null) {
      context.close();
    }
  }

  private void subscribe() {
    disconnect();
    Destination destination;
    context = connectionFactory.createContext();
    destination = context.createTopic("topic://" + "myTopic");
    subscriber = context.createConsumer(destination);
  }

  @Test
  void aGrantOnTheStringHelpsOnlyOnceAnObjectHasThatName() throws Exception {
    run("setmqaut", "-m", "QM1", "-t", "topic", "-n", "myTopic", "-p", "mqguest", "+sub");

    var refusal = assertThrows(JMSSecurityRuntimeException.class, this::subscribe);
    assertEquals("JMSWMQ0026", refusal.getErrorCode());
    assertEquals(MQRC_NOT_AUTHORIZED, ((MQException) refusal.getCause()).getReason());
    assertHas(refusal.getMessage(), "mqguest", "lacks sub authority on topic string");
    assertHas(
        run("amqsevt", "-m", "QM1", "-q", "SYSTEM.ADMIN.QMGR.EVENT", "-w", "1"),
        "Not Authorized [2035]",
        ": Sub Not Authorized",
        ": mqguest",
        ": myTopic",
        ": SYSTEM.BASE.TOPIC");
    Path log =
        Path.of(queueManager.environment().get("EMCUE_DATA"), "qmgrs/QM1/errors/AMQERR01.LOG");
    assertHas(
        Files.readString(log),
        "AMQ8009W: Entity 'mqguest' has insufficient authority to access topic string 'myTopic'.",
        "requested: sub");

    queueManager.mqsc("DEFINE TOPIC('myTopic') TOPICSTR('myTopic')");
    subscribe();
    try (JMSContext publisher =
        queueManager.connectionFactory(ConnectionFactory.class).createContext()) {
      publisher.createProducer().send(publisher.createTopic("myTopic"), "cured");
    }
    assertEquals("cured", subscriber.receiveBody(String.class, 10_000));
  }

  private String run(String... command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(queueManager.environment());
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, process.waitFor(), output);
    return output;
  }

  private static void assertHas(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), part + " is not in " + text);
    }
  }
}
