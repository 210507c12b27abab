package com.ibm.mq.jakarta.jms;

import com.ibm.msg.client.jakarta.jms.JmsConnectionFactory;
import io.github.emcue.jakarta.internal.error.Errors;
import io.github.emcue.jakarta.internal.factory.ConnectionPlan;
import io.github.emcue.jakarta.internal.factory.FactoryAccessors;
import io.github.emcue.jakarta.internal.jndi.References;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.util.Objects;
import javax.naming.NamingException;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.spi.ObjectFactory;

/**
 * Makes connections. With no property set, it connects to the default queue manager on this
 * machine. A setting that emcue cannot serve is refused when connecting, not when it is set.
 */
public class MQConnectionFactory extends FactoryAccessors
    implements JmsConnectionFactory, Referenceable {
  private static final long serialVersionUID = 1L;

  public MQConnectionFactory() {}

  @Override
  public Connection createConnection() throws JMSException {
    return createConnection(null, null);
  }

  /** A null user means the factory's USERID and PASSWORD. */
  @Override
  public Connection createConnection(String user, String password) throws JMSException {
    return connect(ConnectionPlan.of(this, user, password));
  }

  /** Makes this factory's kind of connection. */
  MQConnection connect(ConnectionPlan plan) throws JMSException {
    return new MQConnection(plan.properties(), plan.settings());
  }

  @Override
  public JMSContext createContext() {
    return createContext(JMSContext.AUTO_ACKNOWLEDGE);
  }

  @Override
  public JMSContext createContext(int sessionMode) {
    return createContext(null, null, sessionMode);
  }

  @Override
  public JMSContext createContext(String user, String password) {
    return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
  }

  @Override
  public JMSContext createContext(String user, String password, int sessionMode) {
    ConnectionPlan plan = Errors.get(() -> ConnectionPlan.of(this, user, password));
    return MQContext.open(
        Errors.get(() -> new MQConnection(plan.properties(), plan.settings())), sessionMode);
  }

  /** The reference leaves out the password. */
  @Override
  public Reference getReference() throws NamingException {
    return References.write(this, table(), objectFactory());
  }

  /** Returns the class that makes this kind of factory from a reference. */
  Class<? extends ObjectFactory> objectFactory() {
    return MQConnectionFactoryFactory.class;
  }

  /** Factories are equal if they are of one kind and have equal properties. */
  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof MQConnectionFactory that
            && objectFactory() == that.objectFactory()
            && sameProperties(that));
  }

  /** Uses few properties, since frameworks look a factory up for each message. */
  @Override
  public int hashCode() {
    return Objects.hash(getQueueManager(), getHostName(), getPort(), getChannel());
  }
}
