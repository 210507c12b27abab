package example;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;

/** Puts a message on DEV.QUEUE.1 of the default local queue manager, and gets it back. */
public class PutGet {
  public static void main(String[] words) {
    System.out.println(putAndGet(new MQConnectionFactory(), String.join(" ", words)));
  }

  static String putAndGet(ConnectionFactory factory, String text) {
    try (JMSContext context = factory.createContext()) {
      Queue queue = context.createQueue("queue:///DEV.QUEUE.1");
      context.createProducer().send(queue, text);
      return context.createConsumer(queue).receiveBody(String.class, 5_000);
    }
  }
}
