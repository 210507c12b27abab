package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import org.junit.jupiter.api.Test;

/** Starts no queue manager, so it runs only as: emcue run -- mvn test -Dtest=PutGetIT */
class PutGetIT {
  @Test
  void theMessageComesBack() {
    assertEquals("hello", PutGet.putAndGet(new MQConnectionFactory(), "hello"));
  }
}
