package io.github.emcue.internal.connect;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.CSP;
import io.github.emcue.internal.protocol.ChannelCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.Result;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Connects to a queue manager. */
public final class Connector {
  private Connector() {}

  /** Connects in this process's environment. */
  public static Link connect(Settings settings) throws ConnectException {
    return connect(settings, Map.of());
  }

  /** Connects as if these variables, such as EMCUE_DATA, were set in the environment. */
  public static Link connect(Settings settings, Map<String, String> variables)
      throws ConnectException {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(variables);
    ConnectCall call = new ConnectCall();
    call.qMgrName = text(settings.queueManager);
    call.applName = text(settings.applicationName);
    call.tool = settings.tool;
    call.capabilities = Protocol.ALL_CAPABILITIES & ~Protocol.CAPABILITY_ACKNOWLEDGED_GETS;
    call.family = settings.family == null ? call.family : settings.family;
    call.clientID = Objects.toString(settings.clientID, "");
    if (settings.password != null && !settings.password.isEmpty()) {
      call.credentials = new CSP();
      call.credentials.authenticationType = CMQC.MQCSP_AUTH_USER_ID_AND_PWD;
      call.credentials.userID = text(settings.user);
      call.credentials.password = settings.password;
    }
    boolean client = settings.transport == Settings.Transport.CLIENT;
    try {
      if (!client) {
        Path root = Path.of(environment.getOrDefault("EMCUE_DATA", ""));
        String name =
            call.qMgrName.isEmpty()
                ? Files.readString(root.resolve("default")).strip()
                : call.qMgrName;
        Path socket = root.resolve("qmgrs").resolve(name).resolve("socket");
        return new SocketLink(SocketChannel.open(UnixDomainSocketAddress.of(socket)), call);
      }
      call.channel = new ChannelCall();
      call.channel.name = text(settings.channel);
      call.channel.sharedConversations = 10;
      call.channel.user =
          text(settings.user).isEmpty() ? System.getProperty("user.name") : settings.user;
      String host = text(settings.host).isEmpty() ? "localhost" : settings.host;
      int port = settings.port;
      if (!text(settings.connectionNameList).isEmpty()) {
        String[] parts = settings.connectionNameList.split("[()]", -1);
        host = parts[0];
        port = Integer.parseInt(parts[1]);
      }
      SocketChannel socket = SocketChannel.open(new InetSocketAddress(host, port));
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
      return new SocketLink(socket, call);
    } catch (IOException e) {
      int reason = client ? CMQC.MQRC_HOST_NOT_AVAILABLE : CMQC.MQRC_Q_MGR_NOT_AVAILABLE;
      throw new ConnectException(Result.fail(reason, e.toString()), e);
    }
  }

  private static String text(String value) {
    return value == null ? "" : value.strip();
  }
}
