package io.github.emcue.junit;

import java.util.Map;

/** Makes connection factories by reflection, so that this jar depends on neither JMS namespace. */
final class Factories {
  private static final int WMQ_CM_CLIENT = 1;

  private static final Map<String, String> CLASS_FOR_INTERFACE =
      Map.of(
          "jakarta.jms.ConnectionFactory", "com.ibm.mq.jakarta.jms.MQConnectionFactory",
          "jakarta.jms.QueueConnectionFactory", "com.ibm.mq.jakarta.jms.MQQueueConnectionFactory",
          "jakarta.jms.TopicConnectionFactory", "com.ibm.mq.jakarta.jms.MQTopicConnectionFactory",
          "com.ibm.msg.client.jakarta.jms.JmsConnectionFactory",
              "com.ibm.mq.jakarta.jms.MQConnectionFactory",
          "javax.jms.ConnectionFactory", "com.ibm.mq.jms.MQConnectionFactory",
          "javax.jms.QueueConnectionFactory", "com.ibm.mq.jms.MQQueueConnectionFactory",
          "javax.jms.TopicConnectionFactory", "com.ibm.mq.jms.MQTopicConnectionFactory",
          "com.ibm.msg.client.jms.JmsConnectionFactory", "com.ibm.mq.jms.MQConnectionFactory");

  private Factories() {}

  static boolean isFactory(Class<?> type) {
    return CLASS_FOR_INTERFACE.containsKey(type.getName())
        || CLASS_FOR_INTERFACE.containsValue(type.getName());
  }

  static <T> T create(Class<T> type, QueueManager qm) {
    if (!isFactory(type)) {
      throw new IllegalArgumentException(
          type.getName() + " is no connection factory; ask for ConnectionFactory.class");
    }
    String name = CLASS_FOR_INTERFACE.getOrDefault(type.getName(), type.getName());
    try {
      Class<?> c = Class.forName(name, true, Thread.currentThread().getContextClassLoader());
      Object factory = c.getConstructor().newInstance();
      c.getMethod("setTransportType", int.class).invoke(factory, WMQ_CM_CLIENT);
      c.getMethod("setQueueManager", String.class).invoke(factory, qm.name());
      c.getMethod("setHostName", String.class).invoke(factory, qm.host());
      c.getMethod("setPort", int.class).invoke(factory, qm.port());
      c.getMethod("setChannel", String.class).invoke(factory, qm.channel());
      return type.cast(factory);
    } catch (ClassNotFoundException e) {
      String client = name.contains(".jakarta.") ? "emcue-jakarta" : "emcue-javax";
      throw new IllegalStateException(
          name + " is not on the class path; add the dependency io.github.emcue-mq:" + client, e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot set up " + name, e);
    }
  }
}
