package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.link.SocketStream;
import io.github.emcue.internal.protocol.ConnectCall;
import java.io.IOException;
import java.net.BindException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Map;

/** Connects to a queue manager on this machine, through the Unix socket in its folder. */
final class Bindings {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** It is within the limit on a socket's address in Linux, macOS and the JDK. */
  private static final int LONGEST_ADDRESS = 100;

  private static final String ADVICE =
      "start the program with emcue run, set EMCUE_DATA, or connect as a client";

  private Bindings() {}

  static SocketLink connect(ConnectCall call, Map<String, String> environment)
      throws ConnectException {
    Path root =
        DataFolder.find(environment)
            .orElseThrow(
                () ->
                    new ConnectException(
                        MQRC_Q_MGR_NAME_ERROR, "there is no home folder; " + ADVICE));
    String name = call.qMgrName.isEmpty() ? defaultName(root) : call.qMgrName;
    Path folder = folderOf(root, name);
    SocketStream socket = null;
    try {
      socket = new SocketStream(SocketChannel.open(StandardProtocolFamily.UNIX));
      socket.limitTotal(TIMEOUT);
      reach(socket, folder.resolve("socket"), name);
      SocketLink link = new SocketLink(socket, socket, call);
      link.connect();
      socket = null;
      return link;
    } catch (IOException e) {
      throw new ConnectException(
          MQRC_Q_MGR_NOT_AVAILABLE,
          "the connection to queue manager %s failed (%s); check it with dspmq".formatted(name, e),
          e);
    } finally {
      if (socket != null) {
        socket.close();
      }
    }
  }

  private static String defaultName(Path root) throws ConnectException {
    String none = "there is no default queue manager in %s; name one, %s".formatted(root, ADVICE);
    try {
      String name = Files.readString(root.resolve("default")).strip();
      if (name.isEmpty()) {
        throw new ConnectException(MQRC_Q_MGR_NAME_ERROR, none);
      }
      return name;
    } catch (AccessDeniedException e) {
      throw keptOut(root, e);
    } catch (IOException e) {
      throw new ConnectException(MQRC_Q_MGR_NAME_ERROR, none, e);
    }
  }

  private static Path folderOf(Path root, String name) throws ConnectException {
    if (!name.matches("[\\w./%]{1,48}")) {
      throw new ConnectException(
          MQRC_Q_MGR_NAME_ERROR,
          "\"" + name + "\" cannot name a local queue manager; use 1 to 48 of A-Z a-z 0-9 . / _ %");
    }
    Path folder = root.resolve("qmgrs").resolve(name.replace('/', '&').replaceFirst("^\\.", "!"));
    try {
      Files.readAttributes(folder, BasicFileAttributes.class);
      return folder;
    } catch (AccessDeniedException e) {
      throw keptOut(root, e);
    } catch (IOException e) {
      throw new ConnectException(
          MQRC_Q_MGR_NAME_ERROR,
          "there is no queue manager %s in %s; names are case-sensitive. Create it, %s"
              .formatted(name, root, ADVICE),
          e);
    }
  }

  private static void reach(SocketStream socket, Path path, String name)
      throws IOException, ConnectException {
    try {
      if (path.toString().getBytes(UTF_8).length <= LONGEST_ADDRESS) {
        socket.connect(UnixDomainSocketAddress.of(path));
      } else {
        reachByAlias(socket, path);
      }
    } catch (BindException e) {
      // This is how the JDK reports EACCES.
      throw keptOut(path, e);
    } catch (SocketException e) {
      throw new ConnectException(
          MQRC_Q_MGR_NOT_AVAILABLE,
          "queue manager %s is not running (%s); start it with strmqm %1$s"
              .formatted(name, e.getMessage()),
          e);
    }
  }

  private static void reachByAlias(SocketStream socket, Path path) throws IOException {
    // Not java.io.tmpdir, which is often what made the path long.
    Path folder = Files.createTempDirectory(Path.of("/tmp"), "emcue");
    Path alias = folder.resolve("socket");
    try {
      socket.connect(
          UnixDomainSocketAddress.of(Files.createSymbolicLink(alias, path.toAbsolutePath())));
    } finally {
      Files.deleteIfExists(alias);
      Files.delete(folder);
    }
  }

  private static ConnectException keptOut(Path path, IOException cause) {
    return new ConnectException(
        MQRC_NOT_AUTHORIZED,
        "this user may not use " + path + "; change its permissions, or connect as a client",
        cause);
  }
}
