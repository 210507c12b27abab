package io.github.emcue.internal.link;

import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;

import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.Encoder;
import io.github.emcue.internal.protocol.Header;
import io.github.emcue.internal.protocol.MalformedException;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.Result;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.ReentrantLock;

/** A link over one socket. */
public final class SocketLink implements Link {
  private final SocketChannel socket;
  private final ConnectCall connection;
  private final Encoder encoder = new Encoder();
  private final ReentrantLock calling = new ReentrantLock();
  private int id;

  /** Greets the queue manager and connects. */
  public SocketLink(SocketChannel socket, ConnectCall connection)
      throws IOException, ConnectException {
    this.socket = socket;
    this.connection = connection;
    socket.write(ByteBuffer.wrap(new byte[] {'E', 'M', 'C', 'U', 'E', 13, 10, 0, 1, 0, 1, 0}));
    read(Header.LENGTH);
    Result result = call(connection);
    connection.credentials = null;
    if (result.failed()) {
      abort();
      throw new ConnectException(result, null);
    }
  }

  @Override
  public ConnectCall connection() {
    return connection;
  }

  @Override
  public Result call(Call call) {
    return call(call, null);
  }

  @Override
  public Result call(Call call, Cancellation cancellation) {
    calling.lock();
    try {
      int mine = ++id;
      int flags = cancellation == null ? 0 : Header.CANCELLABLE;
      socket.write(encoder.frame(Protocol.KIND_CALL, flags, mine, call, Protocol.MAX_PAYLOAD));
      if (cancellation != null) {
        cancellation.onCancel(() -> cancel(call.verb(), mine));
      }
      while (true) {
        Header header = Header.readFrom(read(Header.LENGTH));
        ByteBuffer payload = read(header.length());
        if (header.kind() == Protocol.KIND_REPLY) {
          return call.decodeReply(payload);
        }
      }
    } catch (IOException | MalformedException e) {
      abort();
      return Result.fail(MQRC_CONNECTION_BROKEN, e.toString());
    } finally {
      if (call instanceof DisconnectCall) {
        abort();
      }
      calling.unlock();
    }
  }

  private void cancel(int verb, int id) {
    try {
      socket.write(Header.emptyFrame(Protocol.KIND_CANCEL, verb, id));
    } catch (IOException e) {
      abort();
    }
  }

  private ByteBuffer read(int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    while (buffer.hasRemaining()) {
      if (socket.read(buffer) < 0) {
        throw new IOException("the queue manager hung up");
      }
    }
    return buffer.flip();
  }

  @Override
  public void abort() {
    try {
      socket.close();
    } catch (IOException e) {
      // The socket is released all the same.
    }
  }
}
