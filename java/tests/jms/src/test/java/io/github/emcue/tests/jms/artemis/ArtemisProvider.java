package io.github.emcue.tests.jms.artemis;

import io.github.emcue.tests.jms.Provider;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnectionFactory;
import java.util.UUID;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQJMSConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQQueueConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQTopicConnectionFactory;

/** An Artemis broker inside the JVM, with no socket and no files. */
public final class ArtemisProvider implements Provider {
  /** The tests look at a queue as soon as a call has returned, so each must wait for the broker. */
  private static final String URL =
      "vm://0?blockOnAcknowledge=true&blockOnNonDurableSend=true&confirmationWindowSize=1024";

  public ArtemisProvider() throws Exception {
    new EmbeddedActiveMQ()
        .setConfiguration(
            new ConfigurationImpl()
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("in-vm", "vm://0"))
        .start();
  }

  @Override
  public <T extends ConnectionFactory> T factory(Class<T> type) {
    if (type == QueueConnectionFactory.class) {
      return type.cast(new ActiveMQQueueConnectionFactory(URL));
    }
    if (type == TopicConnectionFactory.class) {
      return type.cast(new ActiveMQTopicConnectionFactory(URL));
    }
    return type.cast(new ActiveMQJMSConnectionFactory(URL));
  }

  @Override
  public String newQueue() {
    return UUID.randomUUID().toString();
  }
}
