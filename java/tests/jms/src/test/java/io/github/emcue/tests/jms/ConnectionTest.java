package io.github.emcue.tests.jms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends JmsFixture {
  @Test
  void aStoppedConnectionSendsButLetsAReceiveTimeOut() throws JMSException {
    MessageConsumer consumer = session.createConsumer(queue);
    connection.stop();
    send(queue, "a");
    assertNull(consumer.receive(50));
    assertNull(consumer.receiveNoWait());
    Future<Message> receive = blocked(() -> consumer.receive());
    connection.start();
    assertEquals("a", text(result(receive)));
  }

  @Test
  void stopHoldsBackAReceiveThatIsWaiting() throws JMSException {
    MessageConsumer consumer = connect(null).createSession().createConsumer(newQueue());
    MessageConsumer stopped = session.createConsumer(queue);
    Future<Message> receive = blocked(() -> stopped.receive());
    connection.stop();
    send(connect(null).createSession(), queue, "a");
    assertNull(consumer.receive(50));
    assertFalse(receive.isDone());
    connection.start();
    assertEquals("a", text(result(receive)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"consumer", "session", "connection"})
  void closeEndsAReceiveWithNull(String what) throws Exception {
    MessageConsumer consumer = session.createConsumer(queue);
    Future<Message> receive = blocked(() -> consumer.receive());
    Map.of("consumer", consumer, "session", session, "connection", connection).get(what).close();
    assertNull(result(receive));
  }

  @Test
  void closedObjectsRefuseAllButClose() throws JMSException {
    MessageProducer producer = session.createProducer(queue);
    MessageConsumer consumer = session.createConsumer(queue);
    Message message = session.createMessage();
    connection.close();
    for (Executable call :
        List.<Executable>of(
            connection::start,
            connection::stop,
            connection::createSession,
            connection::getClientID,
            connection::getMetaData,
            connection::getExceptionListener,
            session::createMessage,
            session::getTransacted,
            session::recover,
            session::createTemporaryQueue,
            () -> session.createProducer(queue),
            () -> session.createConsumer(queue),
            () -> producer.send(message),
            producer::getPriority,
            consumer::receiveNoWait,
            consumer::getMessageSelector)) {
      assertThrows(IllegalStateException.class, call);
    }
    consumer.close();
    producer.close();
    session.close();
    connection.close();
  }

  @Test
  void oneConnectionAtATimeHasAClientID() throws JMSException {
    String id = unique();
    Connection first = connect(id);
    assertEquals(id, first.getClientID());
    assertThrows(InvalidClientIDException.class, () -> connect(id));
    first.close();
    assertEquals(id, connect(id).getClientID());
  }

  @Test
  void aClientIDIsSetOnceAndFirst() throws JMSException {
    assertThrows(IllegalStateException.class, () -> connection.setClientID(unique()));
    Connection fresh = closing(FACTORY.createConnection());
    fresh.setClientID(unique());
    assertThrows(IllegalStateException.class, () -> fresh.setClientID(unique()));
  }

  @Test
  void metaDataNamesTheGroupProperties() throws JMSException {
    ConnectionMetaData data = connection.getMetaData();
    Enumeration<?> names = data.getJMSXPropertyNames();
    assertTrue(Collections.list(names).containsAll(List.of("JMSXGroupID", "JMSXGroupSeq")));
    assertEquals(data.getJMSMajorVersion() + "." + data.getJMSMinorVersion(), data.getJMSVersion());
  }
}
