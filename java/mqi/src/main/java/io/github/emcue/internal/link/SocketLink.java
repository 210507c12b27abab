package io.github.emcue.internal.link;

import static com.ibm.mq.constants.CMQC.MQRC_CONNECTION_BROKEN;
import static com.ibm.mq.constants.CMQC.MQRC_CSP_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_DATA_LENGTH_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;

import io.github.emcue.internal.protocol.AwaitCall;
import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.Call;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.CommitCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.Encoder;
import io.github.emcue.internal.protocol.GetCall;
import io.github.emcue.internal.protocol.Header;
import io.github.emcue.internal.protocol.MalformedException;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;

/** A link over one socket. */
public final class SocketLink implements Link {
  /** How long a queue manager that is hanging up has to say whether it means to. */
  private static final Duration FINAL_NOTICE_TIME = Duration.ofSeconds(5);

  /** After this long without a call, a queue manager may have ended and another have started. */
  private static final long IDLE_NANOS = Duration.ofMillis(2).toNanos();

  private final SocketStream socket;
  private final FrameReader reader;
  private final FrameWriter writer;
  private final ConnectCall connection;

  /** The answer to every call, once the connection is over. */
  private final AtomicReference<Result> ended = new AtomicReference<>();

  private volatile Future<?> heartbeats;
  private volatile LinkListener listener;

  /** It guards the fields below, and is fair so that a consumer's loop starves no other thread. */
  private final ReentrantLock calling = new ReentrantLock(true);

  private final Encoder encoder = new Encoder();
  private final Credits credits = new Credits();
  private Limits limits;
  private int lastID;
  private int lastSentID;
  private long lastSentAt = System.nanoTime();
  private boolean mayReconnect = true;

  /** Exchanges greetings over a stream, which is the socket or TLS on it. Connect comes next. */
  public SocketLink(SocketStream socket, ByteStream stream, ConnectCall connection)
      throws IOException {
    this.socket = socket;
    this.connection = connection;
    reader = new FrameReader(stream);
    writer = new FrameWriter(socket, stream);
    Greeting.exchange(writer, reader);
  }

  /** Makes the first call. If that fails, the caller must close the socket. */
  public void connect() throws IOException, ConnectException {
    Result result;
    try {
      sendConnect();
      result = connection.decodeReply(reply(connection));
    } catch (MalformedException e) {
      throw new ConnectException(
          Result.fail(MQRC_Q_MGR_NOT_AVAILABLE, "its answer is damaged: " + e.getMessage()), e);
    }
    limits = new Limits(connection);
    if (!result.failed()) {
      result =
          limits.needs(!connection.clientID.isEmpty(), Protocol.CAPABILITY_JMS, "keep a client id");
    }
    if (result.failed()) {
      throw new ConnectException(result, null);
    }
    socket.limitSilence(Heartbeats.silenceLimit(connection.channel));
    if (connection.channel != null && connection.channel.heartbeat > 0) {
      heartbeats = Heartbeats.start(writer, connection.channel.heartbeat);
    }
  }

  private void sendConnect() throws IOException, ConnectException {
    ByteBuffer frame;
    try {
      frame =
          encoder.frame(Protocol.KIND_CALL, 0, ++lastID, connection, Protocol.MAX_CONNECT_PAYLOAD);
    } catch (MalformedException e) {
      String why = "the user, password and names are longer than %d bytes in all";
      throw new ConnectException(
          Result.fail(MQRC_CSP_ERROR, why.formatted(Protocol.MAX_CONNECT_PAYLOAD)), e);
    } finally {
      connection.credentials = null;
    }
    try {
      writer.send(frame);
    } finally {
      // The encoder keeps its buffer, which holds the password.
      frame.put(0, new byte[frame.limit()]);
    }
  }

  /** Says who is told if a call finds the connection broken. It may be null. */
  public void listen(LinkListener listener) {
    this.listener = listener;
  }

  /** Returns the failure of a call that is over a limit, or needs a capability that is lacking. */
  public Result check(Call call) {
    return limits.check(call);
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
      // Even a call that is not sent takes an id, so that a Break never names an answered one.
      lastID++;
      if (call instanceof AwaitCall await) {
        await.ready = -1;
      }
      Result refusal = Objects.requireNonNullElseGet(ended.get(), () -> check(call));
      return refusal.failed() ? refusal : run(call, cancellation);
    } catch (IOException e) {
      return lose(broken(Objects.toString(e.getMessage(), e.toString())));
    } catch (MalformedException e) {
      // The reply may have overwritten some of the call's inputs.
      mayReconnect = false;
      return lose(broken("it sent a damaged frame: " + e.getMessage()));
    } catch (OutOfMemoryError e) {
      // Half of a reply may be unread, so no later call could find its own.
      mayReconnect = false;
      lose(broken("the Java heap had no room for a message"));
      throw e;
    } finally {
      if (call instanceof DisconnectCall) {
        end(broken("the program disconnected"));
      }
      calling.unlock();
    }
  }

  private Result run(Call call, Cancellation cancellation) throws IOException {
    if (call instanceof PutCall put && connection.channel != null) {
      return put(put);
    }
    if (call instanceof GetCall get) {
      return get(get, cancellation);
    }
    if (call instanceof CloseCall close) {
      credits.forget(close.handle);
    }
    return exchange(call, cancellation);
  }

  private Result put(PutCall put) throws IOException {
    Credits.Kind kind = Credits.Kind.of(put);
    byte[] msgID = put.md.msgID;
    if (!credits.spend(kind, put)) {
      Result result = exchange(put, null);
      credits.replace(kind, put, msgID, result.failed());
      return result;
    }
    put.pmo.options &= ~Credits.NEW_IDS;
    try {
      return send(Protocol.KIND_ONE_WAY, 0, put);
    } finally {
      put.pmo.options = kind.options();
    }
  }

  private Result get(GetCall get, Cancellation cancellation) throws IOException {
    get.acknowledge =
        resumable() && (connection.capabilities & Protocol.CAPABILITY_ACKNOWLEDGED_GETS) != 0;
    Result result = exchange(get, cancellation);
    if (get.acknowledge && !result.failed()) {
      writer.signal(Protocol.KIND_ACKNOWLEDGEMENT, get.verb(), lastID);
    }
    return result;
  }

  private Result exchange(Call call, Cancellation cancellation) throws IOException {
    Result sent = send(Protocol.KIND_CALL, cancellation == null ? 0 : Header.CANCELLABLE, call);
    if (sent.failed()) {
      return sent;
    }
    ByteBuffer payload = cancellation == null ? reply(call) : reply(call, cancellation);
    // A call that has no outputs reads the result alone.
    Result result = new CommitCall().decodeReply(payload.duplicate());
    if (result.reason() == MQRC_CONNECTION_BROKEN) {
      readFinalNotices();
      return lose(result);
    }
    return call.decodeReply(payload);
  }

  private Result send(int kind, int flags, Call call) throws IOException {
    ByteBuffer frame;
    try {
      frame = encoder.frame(kind, flags, lastID, call, limits.longestCall());
    } catch (MalformedException e) {
      return Result.fail(MQRC_DATA_LENGTH_ERROR, "the call cannot be sent: " + e.getMessage());
    }
    if (resumable()) {
      checkIfIdle();
    }
    try {
      writer.send(frame);
      lastSentID = lastID;
    } catch (SocketTimeoutException e) {
      throw e;
    } catch (IOException e) {
      readFinalNotices();
      throw e;
    }
    return Result.OK;
  }

  /**
   * Finds a break that came between calls, since one that is found later leaves a call in doubt.
   */
  private void checkIfIdle() throws IOException {
    long before = lastSentAt;
    lastSentAt = System.nanoTime();
    while (lastSentAt - before > IDLE_NANOS && socket.hasInput()) {
      if (!takeNotice(reader.header())) {
        throw new MalformedException("a reply came between calls");
      }
    }
  }

  private ByteBuffer reply(Call call, Cancellation cancellation) throws IOException {
    int id = lastID;
    AtomicBoolean waiting = new AtomicBoolean(true);
    Runnable cancel =
        () -> {
          if (waiting.getAndSet(false)) {
            writer.signal(Protocol.KIND_CANCEL, call.verb(), id);
          }
        };
    socket.onInterrupt(cancel);
    try {
      cancellation.onCancel(cancel);
      return reply(call);
    } finally {
      waiting.set(false);
      socket.onInterrupt(null);
    }
  }

  private ByteBuffer reply(Call call) throws IOException {
    Header header = skipNotices();
    if (header.kind() != Protocol.KIND_REPLY
        || header.id() != lastID
        || header.verb() != call.verb()) {
      throw new MalformedException("a frame is not the reply to the call in progress");
    }
    return reader.take(header.length());
  }

  private Header skipNotices() throws IOException {
    Header header = reader.header();
    while (takeNotice(header)) {
      header = reader.header();
    }
    return header;
  }

  /** Returns false for any other kind of frame. */
  private boolean takeNotice(Header header) throws IOException {
    if (header.kind() != Protocol.KIND_NOTICE) {
      return false;
    }
    reader.take(header.length());
    if (header.verb() == Protocol.NOTICE_ENDED) {
      mayReconnect = false;
    }
    return true;
  }

  private void readFinalNotices() {
    if (!resumable()) {
      return;
    }
    socket.limitTotal(FINAL_NOTICE_TIME);
    try {
      skipNotices();
    } catch (IOException e) {
      // No reply is due, so this is how the stream ends.
    }
  }

  private boolean resumable() {
    return connection.channel != null && connection.channel.resumable;
  }

  /**
   * Describes the last call on a channel, which gave MQRC_CONNECTION_BROKEN. It returns null if the
   * queue manager ended the connection on purpose, or broke the protocol.
   */
  public Break lastBreak() {
    calling.lock();
    try {
      if (!mayReconnect) {
        return null;
      }
      Break cut = new Break();
      cut.token = connection.channel.token;
      cut.callID = lastID;
      return cut;
    } finally {
      calling.unlock();
    }
  }

  /** Reports whether the whole of the last call was written. If not, it cannot have run. */
  public boolean sentLastCall() {
    calling.lock();
    try {
      return lastSentID == lastID;
    } finally {
      calling.unlock();
    }
  }

  @Override
  public void abort() {
    end(broken("the program closed it"));
  }

  private Result broken(String cause) {
    return Result.fail(
        MQRC_CONNECTION_BROKEN,
        "the connection to queue manager %s has ended (%s); connect again"
            .formatted(connection.resolvedQMgrName, cause));
  }

  private Result lose(Result result) {
    LinkListener told = listener;
    if (end(result) && told != null) {
      told.on(result);
    }
    return ended.get();
  }

  /** Keeps the first result that it is given, and reports whether this is that one. */
  private boolean end(Result result) {
    if (!ended.compareAndSet(null, result)) {
      return false;
    }
    socket.close();
    Future<?> beats = heartbeats;
    if (beats != null) {
      Heartbeats.stop(beats);
    }
    return true;
  }
}
