package com.ibm.mq.jakarta.jms;

import io.github.emcue.jakarta.internal.jndi.References;
import io.github.emcue.jakarta.internal.property.FactoryProperties;
import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.spi.ObjectFactory;

/** Makes an {@link MQXATopicConnectionFactory} from a JNDI reference. */
public class MQXATopicConnectionFactoryFactory implements ObjectFactory {
  public MQXATopicConnectionFactoryFactory() {}

  @Override
  public Object getObjectInstance(
      Object reference, Name name, Context context, Hashtable<?, ?> environment) throws Exception {
    return References.read(reference, new MQXATopicConnectionFactory(), FactoryProperties.TABLE);
  }
}
