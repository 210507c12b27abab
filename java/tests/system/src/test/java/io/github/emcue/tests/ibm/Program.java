package io.github.emcue.tests.ibm;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A program that consumes from IN over a local connection, and prints what happens to it. */
final class Program {
  private Program() {}

  /** Takes what to do, and the session's mode. */
  public static void main(String[] args) {
    JMSContext context = new MQConnectionFactory().createContext(Integer.parseInt(args[1]));
    JMSConsumer consumer = context.createConsumer(context.createQueue("IN"));
    Thread main = Thread.currentThread();
    switch (args[0]) {
      case "listen" -> {
        context.setExceptionListener(alarm -> printAfter(main, alarm.getErrorCode()));
        consumer.setMessageListener(
            message -> {
              printAfter(main, SessionFixture.text(message));
              if (SessionFixture.text(message).equals("last")) {
                consumer.close();
              }
            });
      }
      case "close" -> {
        context.setExceptionListener(alarm -> System.out.println(alarm));
        consumer.setMessageListener(message -> {});
        context.close();
      }
      case "hold" ->
          consumer.setMessageListener(
              message -> {
                printAfter(main, SessionFixture.text(message));
                awaitKill();
              });
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void printAfter(Thread main, String line) {
    try {
      main.join();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    System.out.println(line);
  }

  private static void awaitKill() {
    try {
      System.in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
