package com.ibm.jakarta.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.emcue.jakarta.internal.message.Serialization;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.InvalidClassException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObjectMessageTest {
  private static final String LIST = "com.ibm.mq.jms.allowlist";
  private static final String OLDER_LIST = "com.ibm.mq.jms.whitelist";

  record Order(int number) implements Serializable {}

  private final JMSObjectMessage message = new JMSObjectMessage();

  @AfterEach
  void clearProperties() {
    List.of(LIST, LIST + ".discover", OLDER_LIST).forEach(System::clearProperty);
  }

  @Test
  void theObjectIsASnapshot() throws JMSException {
    var list = new ArrayList<>(List.of(1));
    message.setObject(list);
    list.add(2);
    assertEquals(List.of(1), message.getObject());
    assertFalse(message.isBodyAssignableTo(String.class));
  }

  @Test
  void theAllowListGuardsBothWays() throws JMSException {
    var orders = new ArrayList<>(List.of(new Order(1)));
    message.setObject(orders);
    for (String property : List.of(OLDER_LIST, LIST)) {
      System.setProperty(property, "java.util.ArrayList");
      assertInstanceOf(
          InvalidClassException.class,
          assertThrows(MessageFormatException.class, message::getObject).getCause());
      assertInstanceOf(
          InvalidClassException.class,
          assertThrows(MessageFormatException.class, () -> message.setObject(orders)).getCause());
      assertFalse(message.isBodyAssignableTo(Object.class));
      System.setProperty(property, "java.util.ArrayList, com.ibm.*");
      assertEquals(orders, message.getObject());
    }
  }

  @Test
  void anAbstractSuperclassNeedsNoEntry() throws JMSException {
    System.setProperty(LIST, "java.lang.Integer");
    message.setObject(7);
    assertEquals(7, message.getObject());
    assertThrows(MessageFormatException.class, () -> message.setObject(7L));
  }

  @Test
  void discoveryWritesAFileThatCanBeEnforced(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("allowed"), "\uFEFFjava.util.ArrayList\r\n# mine");
    System.setProperty(LIST, "file:" + file);
    System.setProperty(LIST + ".discover", "true");
    message.setObject(new ArrayList<>(List.of(new Order(1))));
    assertEquals(List.of(new Order(1)), message.getObject());
    assertEquals(
        List.of("# mine", Order.class.getName()),
        Files.readAllLines(file).subList(1, Files.readAllLines(file).size()));
    System.clearProperty(LIST + ".discover");
    assertEquals(List.of(new Order(1)), message.getObject());
    assertThrows(MessageFormatException.class, () -> message.setObject(new HashSet<String>()));
    System.setProperty(LIST, "file:" + folder.resolve("missing"));
    assertThrows(MessageFormatException.class, message::getObject);
  }

  @Test
  void theThreadsLoaderFindsClasses() throws JMSException {
    message.setObject(new Order(1));
    Set<String> asked = new HashSet<>();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread()
        .setContextClassLoader(
            new ClassLoader(before) {
              @Override
              public Class<?> loadClass(String name) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name);
              }
            });
    try {
      assertTrue(message.toString().contains("jms_object"));
      assertFalse(asked.contains(Order.class.getName()));
      assertEquals(new Order(1), message.getObject());
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    assertTrue(asked.contains(Order.class.getName()));
  }

  @Test
  void depthAndArraysAreBounded() throws JMSException {
    byte[] huge = Serialization.write(new long[0]);
    ByteBuffer.wrap(huge).putInt(huge.length - Integer.BYTES, Integer.MAX_VALUE - 8);
    assertThrows(MessageFormatException.class, () -> Serialization.read(huge));
    Object[] nested = {};
    for (int i = 0; i < 1001; i++) {
      nested = new Object[] {nested};
    }
    message.setObject(nested);
    assertThrows(MessageFormatException.class, message::getObject);
  }

  /** A JVM's filter can be set only once, so it needs a JVM of its own. */
  @Test
  void theJvmsFilterIsHonoured() throws Exception {
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djdk.serialFilter=!" + Order.class.getName(),
                "-cp",
                System.getProperty("java.class.path"),
                Filtered.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertTrue(output.contains("JMSCC0053") && output.contains("REJECTED"), output);
    assertEquals(1, java.waitFor());
  }

  static final class Filtered {
    private Filtered() {}

    public static void main(String[] arguments) throws JMSException {
      var message = new JMSObjectMessage();
      message.setObject(new Order(1));
      message.getObject();
    }
  }
}
