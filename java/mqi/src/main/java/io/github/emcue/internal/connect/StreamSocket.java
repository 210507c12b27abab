package io.github.emcue.internal.connect;

import io.github.emcue.internal.link.SocketStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;

/**
 * A SocketStream in the form that an SSLSocketFactory can put TLS on. The stream's time limits and
 * its handling of interrupts then hold for TLS too. Options set here have no effect.
 */
final class StreamSocket extends Socket {
  private final SocketStream stream;
  private final Socket real;

  StreamSocket(SocketStream stream) {
    this.stream = stream;
    real = stream.channel().socket();
  }

  @Override
  public InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer into = ByteBuffer.wrap(bytes, offset, length);
        return length == 0 || stream.read(into) ? into.position() - offset : -1;
      }
    };
  }

  @Override
  public OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        stream.write(ByteBuffer.wrap(bytes, offset, length));
      }
    };
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public boolean isBound() {
    return true;
  }

  @Override
  public InetAddress getInetAddress() {
    return real.getInetAddress();
  }

  // With a port JSSE would cache the session, and send its server name for the next channel too.
  @Override
  public int getPort() {
    return -1;
  }

  @Override
  public InetAddress getLocalAddress() {
    return real.getLocalAddress();
  }

  @Override
  public int getLocalPort() {
    return real.getLocalPort();
  }

  // Socket's own would open a second descriptor, only to ask it.
  @Override
  public int getSoLinger() {
    return -1;
  }

  @Override
  public int getSoTimeout() {
    return 0;
  }

  @Override
  public void shutdownInput() throws IOException {
    real.shutdownInput();
  }

  @Override
  public void shutdownOutput() throws IOException {
    real.shutdownOutput();
  }

  @Override
  public synchronized void close() throws IOException {
    stream.close();
    super.close();
  }
}
