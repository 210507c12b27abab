package example;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A service that confirms orders. Nothing in it names emcue. */
@SpringBootApplication
public class Application {
  public static void main(String[] arguments) {
    SpringApplication.run(Application.class, arguments);
  }

  /** IBM's Spring Boot starter makes this bean from the same properties, if you use that. */
  @Bean
  MQConnectionFactory connectionFactory(
      @Value("${ibm.mq.queue-manager}") String queueManager,
      @Value("${ibm.mq.conn-name}") String connectionName,
      @Value("${ibm.mq.channel}") String channel)
      throws JMSException {
    var factory = new MQConnectionFactory();
    factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
    factory.setQueueManager(queueManager);
    factory.setConnectionNameList(connectionName);
    factory.setChannel(channel);
    return factory;
  }
}
