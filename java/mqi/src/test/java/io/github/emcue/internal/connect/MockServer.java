package io.github.emcue.internal.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.emcue.internal.protocol.ChannelCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.Encoder;
import io.github.emcue.internal.protocol.Header;
import io.github.emcue.internal.protocol.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/** Plays a script to one client on loopback, and then stays silent until it is closed. */
final class MockServer implements AutoCloseable {
  static final byte[] GREETING = "EMCUE\r\n\0\1\0\1\0".getBytes(US_ASCII);

  interface Script {
    void play(MockServer server) throws IOException;
  }

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final CountDownLatch closing = new CountDownLatch(1);
  private Socket socket;

  MockServer(Script script) throws IOException {
    new Thread(
            new FutureTask<Void>(
                () -> {
                  try (Socket accepted = listener.accept()) {
                    socket = accepted;
                    script.play(this);
                    closing.await();
                  }
                  return null;
                }))
        .start();
  }

  Settings settings() {
    Settings settings = new Settings();
    settings.transport = Settings.Transport.CLIENT;
    settings.host = listener.getInetAddress().getHostAddress();
    settings.port = listener.getLocalPort();
    settings.channel = "MOCK";
    return settings;
  }

  void send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  void send(ByteBuffer frame) throws IOException {
    socket.getOutputStream().write(frame.array(), frame.arrayOffset(), frame.limit());
  }

  void hangUp() throws IOException {
    socket.shutdownOutput();
  }

  Header receive() throws IOException {
    Header header =
        Header.readFrom(ByteBuffer.wrap(socket.getInputStream().readNBytes(Header.LENGTH)));
    socket.getInputStream().skipNBytes(header.length());
    return header;
  }

  /**
   * Admits the client as a release with no capabilities would. A silence of 0 has no heartbeats.
   */
  void admit(int silenceMillis) throws IOException {
    socket.getInputStream().skipNBytes(GREETING.length);
    send(GREETING);
    ConnectCall reply = new ConnectCall();
    reply.resolvedQMgrName = "MOCK";
    reply.channel = new ChannelCall();
    reply.channel.maxMsgLength = 100 << 20;
    reply.channel.heartbeat = silenceMillis == 0 ? 0 : 300;
    reply.channel.failoverMillis = silenceMillis;
    send(new Encoder().replyFrame(receive().id(), Result.OK, reply));
  }

  @Override
  public void close() throws IOException {
    closing.countDown();
    listener.close();
  }
}
