package com.ibm.mq.jakarta.jms;

import io.github.emcue.jakarta.internal.jndi.References;
import io.github.emcue.jakarta.internal.property.DestinationProperties;
import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.spi.ObjectFactory;

/** Makes an {@link MQTopic} from a JNDI reference. */
public class MQTopicFactory implements ObjectFactory {
  public MQTopicFactory() {}

  @Override
  public Object getObjectInstance(
      Object reference, Name name, Context context, Hashtable<?, ?> environment) throws Exception {
    return References.read(reference, new MQTopic(), DestinationProperties.TOPIC);
  }
}
