package io.github.emcue.tests.frameworks;

import io.github.emcue.junit.QueueManager;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/**
 * Spring gives both subclasses one cached context. So whichever runs second shows that the queue
 * manager outlived the first.
 */
@SpringBootTest(
    classes = Service.class,
    properties = {"spring.jms.template.receive-timeout=30s", "spring.main.banner-mode=off"})
abstract class ServiceFixture {
  @RegisterExtension
  static final QueueManager QM = QueueManager.builder().mqscResource("service.mqsc").build();

  @Autowired JmsTemplate jms;

  @DynamicPropertySource
  static void connect(DynamicPropertyRegistry registry) {
    QM.springProperties(registry::add);
  }
}
