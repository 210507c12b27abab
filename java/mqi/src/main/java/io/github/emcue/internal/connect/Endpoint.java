package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_HOST_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;

import io.github.emcue.internal.link.ByteStream;
import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.link.SocketStream;
import io.github.emcue.internal.protocol.ConnectCall;
import java.io.EOFException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLException;

/** One listener, and how to reach it. The TLS is null for a plain connection. */
record Endpoint(Address to, List<Address> from, Tls tls, boolean keepAlive) {
  /** Allows one time for the listener's first answer, and then another for the Connect. */
  SocketLink connect(
      ConnectCall call, Duration toAnswer, Duration toConnect, Cancellation cancellation)
      throws ConnectException {
    SocketStream socket = null;
    SocketLink link = null;
    try {
      socket = open(toAnswer, cancellation);
      ByteStream stream = tls == null ? socket : tls.handshake(socket, to);
      link = new SocketLink(socket, stream, call);
      socket.limitTotal(toConnect);
      link.connect();
      socket = null;
      return link;
    } catch (IOException e) {
      if (link != null) {
        throw new ConnectException(
            MQRC_Q_MGR_NOT_AVAILABLE, "the connection ended before it was admitted: " + e, e);
      }
      throw explain(e);
    } finally {
      if (socket != null) {
        socket.close();
      }
    }
  }

  /** Tries each of the host's IP addresses, as localhost may have two and a listener on one. */
  private SocketStream open(Duration limit, Cancellation cancellation) throws IOException {
    IOException failure = null;
    for (InetAddress address : InetAddress.getAllByName(to.host())) {
      SocketStream socket = new SocketStream(SocketChannel.open());
      cancellation.onCancel(socket::close);
      try {
        socket.limitTotal(limit);
        socket.channel().setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.channel().setOption(StandardSocketOptions.SO_KEEPALIVE, keepAlive);
        bind(socket.channel(), address);
        socket.connect(new InetSocketAddress(address, to.port()));
        return socket;
      } catch (IOException | UnsupportedAddressTypeException e) {
        socket.close();
        if (failure == null) {
          failure = e instanceof IOException io ? io : new SocketException("IPv6 is turned off");
        }
      }
    }
    throw failure;
  }

  /** Takes the first local address that can be bound, and that has the peer's version of IP. */
  private void bind(SocketChannel channel, InetAddress peer) throws IOException {
    String failure = "none has the listener's version of IP";
    for (Address local : from) {
      InetAddress host = local.host().isEmpty() ? null : InetAddress.getByName(local.host());
      if (host != null && host.getAddress().length != peer.getAddress().length) {
        continue;
      }
      // Starting anywhere keeps connects at the same moment from picking the same port.
      int count = local.lastPort() - local.port() + 1;
      int start = ThreadLocalRandom.current().nextInt(count);
      for (int i = 0; i < count; i++) {
        try {
          channel.bind(new InetSocketAddress(host, local.port() + (start + i) % count));
          return;
        } catch (BindException e) {
          failure = local + ": " + e.getMessage();
        }
      }
    }
    if (!from.isEmpty()) {
      throw new BindException(failure);
    }
  }

  private static ConnectException explain(IOException e) {
    // JSSE wraps the failures of the socket, which may pass, and are no fault of TLS.
    Throwable cause = e;
    while (cause instanceof SSLException && cause.getCause() instanceof IOException inner) {
      cause = inner;
    }
    if (cause instanceof SSLException && e instanceof SSLException tlsFailure) {
      return Tls.explain(tlsFailure);
    }
    return new ConnectException(MQRC_HOST_NOT_AVAILABLE, advise(cause), e);
  }

  private static String advise(Throwable cause) {
    String problem = cause.getMessage();
    if (cause instanceof UnknownHostException) {
      return "the host name cannot be resolved (" + problem + "); check its spelling";
    } else if (cause instanceof BindException) {
      return "no local address can be used (" + problem + "); change the local address";
    } else if (cause instanceof java.net.ConnectException) {
      return "nothing listens there ("
          + problem
          + "); check the port, and start a listener with START LISTENER or emcue serve --listen";
    } else if (cause instanceof SocketTimeoutException) {
      return problem + "; check the address, and any firewall on the way";
    } else if (cause instanceof ProtocolException) {
      return "that is not an emcue queue manager that this client can use: " + problem;
    } else if (cause instanceof EOFException) {
      return "it hung up without answering; check that it is emcue's listener, and its error log";
    }
    return "the connection failed: " + cause;
  }
}
