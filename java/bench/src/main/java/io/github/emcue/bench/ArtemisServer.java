package io.github.emcue.bench;

import java.io.File;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

/** Artemis in a process of its own, as emcue is. It ends when its standard input does. */
public final class ArtemisServer {
  private ArtemisServer() {}

  /** Takes a folder, a port, and whether to tune the journal. */
  public static void main(String[] args) throws Exception {
    Configuration configuration = new ConfigurationImpl();
    configuration.setBrokerInstance(new File(args[0]));
    configuration.setSecurityEnabled(false);
    configuration.setMaxDiskUsage(-1);
    configuration.setJournalType(JournalType.NIO);
    if (Boolean.parseBoolean(args[2])) {
      // By default a sync waits up to 3 ms for others to join it, which only slows one pair.
      configuration.setJournalBufferTimeout_NIO(0);
    }
    configuration.addAcceptorConfiguration("tcp", "tcp://127.0.0.1:" + args[1]);
    EmbeddedActiveMQ broker = new EmbeddedActiveMQ().setConfiguration(configuration).start();
    System.out.println("Artemis is ready");
    System.in.readAllBytes();
    broker.stop();
  }
}
