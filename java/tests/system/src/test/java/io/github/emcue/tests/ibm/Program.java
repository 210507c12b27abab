package io.github.emcue.tests.ibm;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A program whose listener prints the first message on IN, and then holds on to it. */
final class Program {
  private Program() {}

  /** Takes how main goes on, and the session's mode. */
  public static void main(String[] args) {
    JMSContext context = new MQConnectionFactory().createContext(Integer.parseInt(args[1]));
    context.setExceptionListener(System.out::println);
    context
        .createConsumer(context.createQueue("IN"))
        .setMessageListener(
            message -> {
              System.out.println(SessionFixture.text(message));
              awaitKill();
            });
    switch (args[0]) {
      case "close" -> context.close();
      case "hold" -> awaitKill();
      case "return" -> {}
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void awaitKill() {
    try {
      System.in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
