package io.github.emcue.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.jms.InvalidDestinationException;
import org.springframework.jms.core.JmsTemplate;

class SpringMessagingTest extends ServiceFixture {
  @Test
  void sendAndReceiveGetsTheListenersAnswer() throws JMSException {
    for (String question : List.of("one", "two")) {
      Message reply = jms.sendAndReceive("QUESTIONS", s -> s.createTextMessage(question));
      assertThat(reply.getBody(String.class)).isUpperCase().isEqualToIgnoringCase(question);
    }
    assertThat(QM.mqsc("DISPLAY QLOCAL(*)")).doesNotContain("QUEUE(AMQ.");
  }

  @Test
  void eachKindOfBodyIsConverted() {
    for (Object body : List.of("naïve", new byte[] {1, 2}, Map.of("apples", 3), List.of(1L, 2L))) {
      jms.convertAndSend("PLAIN", body);
      assertThat(jms.receiveAndConvert("PLAIN")).isEqualTo(body);
    }
  }

  @Test
  void aTemplateBrowsesAndSelects() {
    send(jms, "PLAIN", "later", false);
    send(jms, "PLAIN", "now", true);
    List<?> browsed =
        jms.browse(
            "PLAIN",
            (session, browser) -> Collections.list((Enumeration<?>) browser.getEnumeration()));
    assertThat(browsed).hasSize(2);
    assertThat(jms.receiveSelectedAndConvert("PLAIN", "urgent")).isEqualTo("now");
    assertThat(jms.receiveAndConvert("PLAIN")).isEqualTo("later");
  }

  @Test
  void twoListenersShareADurableSubscription() {
    await().ignoreExceptions().until(() -> QM.mqsc("DISPLAY SUB(*)").contains("desk"));
    var topics = new JmsTemplate(jms.getConnectionFactory());
    topics.setPubSubDomain(true);
    send(topics, "news/sport", "dull", false);
    send(topics, "news/sport", "goal", true);
    assertThat(jms.receiveAndConvert("NEWS")).isEqualTo("goal");
    assertThat(QM.depth("NEWS")).isZero();
  }

  @Test
  void springTranslatesAMissingQueue() {
    assertThatExceptionOfType(InvalidDestinationException.class)
        .isThrownBy(() -> jms.convertAndSend("ABSENT", "lost"))
        .withMessageContaining("2085");
  }

  private static void send(JmsTemplate template, String destination, String text, boolean urgent) {
    template.convertAndSend(
        destination,
        text,
        message -> {
          message.setBooleanProperty("urgent", urgent);
          return message;
        });
  }
}
