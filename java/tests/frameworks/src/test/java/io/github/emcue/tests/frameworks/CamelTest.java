package io.github.emcue.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.emcue.junit.QueueManager;
import jakarta.jms.ConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CamelTest {
  @RegisterExtension
  static final QueueManager QM =
      QueueManager.builder()
          .mqscResource("service.mqsc")
          .mqsc("DEFINE QLOCAL(SHARED)\nDEFINE QLOCAL(BY.ID)\nDEFINE QLOCAL(EXCLUSIVE)")
          .build();

  private static final CamelContext CAMEL = new DefaultCamelContext();
  private static ProducerTemplate producer;

  @BeforeAll
  static void startTheRoutes() throws Exception {
    CAMEL.addComponent(
        "jms", JmsComponent.jmsComponent(QM.connectionFactory(ConnectionFactory.class)));
    RouteBuilder.addRoutes(
        CAMEL,
        routes -> {
          routes.from("jms:QUESTIONS").transform().simple("${body}, ${header.asker}!");
          routes
              .from("jms:ORDERS?transacted=true")
              .to("jms:CONFIRMATIONS?transacted=true")
              .filter(routes.body().isEqualTo("poison"))
              .throwException(IllegalArgumentException.class, "the test's poison message");
        });
    CAMEL.start();
    producer = CAMEL.createProducerTemplate();
  }

  @AfterAll
  static void stopTheRoutes() {
    CAMEL.stop();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "replyToType=Temporary",
        "replyTo=SHARED&receiveTimeout=50",
        "replyTo=BY.ID&receiveTimeout=50&useMessageIDAsCorrelationID=true",
        "replyTo=EXCLUSIVE&replyToType=Exclusive"
      })
  void aRequestGetsItsReply(String options) {
    for (String asker : new String[] {"Ann", "Bob"}) {
      assertThat(producer.requestBodyAndHeader("jms:QUESTIONS?" + options, "Hello", "asker", asker))
          .isEqualTo("Hello, " + asker + "!");
    }
  }

  @Test
  void aTransactedRouteRollsBackToTheBackoutQueue() {
    producer.sendBody("jms:ORDERS", "poison");
    producer.sendBody("jms:ORDERS", "sound");
    assertThat(receive("ORDERS.BACKOUT").getBody()).isEqualTo("poison");
    assertThat(receive("CONFIRMATIONS").getBody()).isEqualTo("sound");
    assertThat(QM.depth("CONFIRMATIONS")).isZero();
  }

  /** Camel's manual gives this header as the way to reach a program that does not use JMS. */
  @Test
  void aDestinationsUriLeavesOutTheHeader() {
    producer.send(
        "jms:UNUSED",
        exchange -> {
          exchange.getIn().setBody("bare");
          exchange.getIn().setHeader("colour", "red");
          exchange.getIn().setHeader("CamelJmsDestinationName", "queue:///PLAIN?targetClient=1");
        });
    Message received = receive("PLAIN");
    assertThat(received.getBody()).isEqualTo("bare");
    assertThat(received.getHeaders()).doesNotContainKey("colour");
  }

  private static Message receive(String queue) {
    return CAMEL.createConsumerTemplate().receive("jms:" + queue, 30_000).getIn();
  }
}
