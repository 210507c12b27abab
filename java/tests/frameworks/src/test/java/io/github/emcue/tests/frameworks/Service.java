package io.github.emcue.tests.frameworks;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.connection.JmsTransactionManager;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.messaging.handler.annotation.Header;

/** A Spring Boot service, with the caching factory that IBM's starter would give it. */
@SpringBootConfiguration
@EnableAutoConfiguration
class Service {
  @Bean
  CachingConnectionFactory connectionFactory(Environment properties) throws JMSException {
    var factory = new MQConnectionFactory();
    factory.setIntProperty(WMQConstants.WMQ_CONNECTION_MODE, WMQConstants.WMQ_CM_CLIENT);
    factory.setQueueManager(properties.getRequiredProperty("ibm.mq.queue-manager"));
    factory.setConnectionNameList(properties.getRequiredProperty("ibm.mq.conn-name"));
    factory.setChannel(properties.getRequiredProperty("ibm.mq.channel"));
    return new CachingConnectionFactory(factory);
  }

  @Bean
  JmsTransactionManager transactionManager(ConnectionFactory factory) {
    return new JmsTransactionManager(factory);
  }

  /** Boot's own bypasses the cache, and so would keep the template out of its transactions. */
  @Bean
  DefaultJmsListenerContainerFactory jmsListenerContainerFactory(
      ConnectionFactory factory, JmsTransactionManager transactions) {
    var containers = new DefaultJmsListenerContainerFactory();
    containers.setConnectionFactory(factory);
    containers.setTransactionManager(transactions);
    containers.setRecoveryInterval(100L);
    return containers;
  }

  @Bean
  DefaultJmsListenerContainerFactory sharedDurable(ConnectionFactory factory) {
    var containers = new DefaultJmsListenerContainerFactory();
    containers.setConnectionFactory(factory);
    containers.setPubSubDomain(true);
    containers.setSubscriptionShared(true);
    containers.setSubscriptionDurable(true);
    containers.setRecoveryInterval(100L);
    return containers;
  }

  @Bean
  Listeners listeners(JmsTemplate jms) {
    return new Listeners(jms);
  }

  static class Listeners {
    final List<Integer> poisonDeliveries = new CopyOnWriteArrayList<>();
    private final JmsTemplate jms;

    Listeners(JmsTemplate jms) {
      this.jms = jms;
    }

    @JmsListener(destination = "ORDERS", concurrency = "2")
    void confirm(String order, @Header("JMSXDeliveryCount") int delivery) {
      jms.convertAndSend("CONFIRMATIONS", order);
      if (order.equals("poison")) {
        poisonDeliveries.add(delivery);
        throw new IllegalArgumentException("the test's poison message");
      }
    }

    @JmsListener(destination = "QUESTIONS")
    String answer(String question) {
      return question.toUpperCase(Locale.ROOT);
    }

    @JmsListener(
        destination = "news/#",
        subscription = "desk",
        selector = "urgent = TRUE",
        concurrency = "2-2",
        containerFactory = "sharedDurable")
    void report(String news) {
      jms.convertAndSend("NEWS", news);
    }
  }
}
