package io.github.emcue.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** A server's process, with a store on disk, and the way to it over loopback TCP. */
record Server(Process process, ConnectionFactory factory) implements AutoCloseable {
  private static final String DEFINITIONS =
      """
      DEFINE QLOCAL(REQUESTS)
      DEFINE QLOCAL(REPLIES)
      DEFINE CHANNEL(BENCH) CHLTYPE(SVRCONN) MCAUSER('bench')
      SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('bench') AUTHADD(CONNECT,INQ)
      SET AUTHREC PROFILE('RE*') OBJTYPE(QUEUE) PRINCIPAL('bench') AUTHADD(PUT,GET,INQ,BROWSE)
      """;

  static Server emcue(String binary, Path folder) throws IOException, JMSException {
    int port = freePort();
    Path script = Files.writeString(folder.resolve("bench.mqsc"), DEFINITIONS);
    ProcessBuilder serve =
        new ProcessBuilder(
            binary, "serve", "--mqsc", script.toString(), "--listen", "127.0.0.1:" + port);
    serve.environment().put("EMCUE_DATA", folder.resolve("emcue").toString());
    MQConnectionFactory factory = new MQConnectionFactory();
    factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
    factory.setHostName("127.0.0.1");
    factory.setPort(port);
    factory.setChannel("BENCH");
    return new Server(start(serve), factory);
  }

  static Server artemis(Path folder, boolean tuned) throws IOException {
    int port = freePort();
    ProcessBuilder serve =
        java(
            ArtemisServer.class,
            folder.resolve("artemis" + port).toString(),
            Integer.toString(port),
            Boolean.toString(tuned));
    return new Server(start(serve), new ActiveMQConnectionFactory("tcp://127.0.0.1:" + port));
  }

  /** Returns the command that runs one of these classes in a new virtual machine. */
  static ProcessBuilder java(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static Process start(ProcessBuilder command) throws IOException {
    Process process = command.redirectErrorStream(true).start();
    BufferedReader output = process.inputReader(UTF_8);
    StringBuilder seen = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.contains("is ready")) {
        Thread drain = new Thread(() -> discard(output), "server output");
        drain.setDaemon(true);
        drain.start();
        return process;
      }
      seen.append(line).append('\n');
    }
    throw new IOException("a server ended before it was ready:\n" + seen);
  }

  private static void discard(BufferedReader output) {
    try {
      output.transferTo(Writer.nullWriter());
    } catch (IOException ended) {
      // Ending the process closes its output.
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
