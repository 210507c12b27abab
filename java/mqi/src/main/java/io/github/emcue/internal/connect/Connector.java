package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQAT_JAVA;
import static com.ibm.mq.constants.CMQC.MQCNO_CLIENT_BINDING;
import static com.ibm.mq.constants.CMQC.MQCNO_LOCAL_BINDING;
import static com.ibm.mq.constants.CMQC.MQCNO_RECONNECT;
import static com.ibm.mq.constants.CMQC.MQCNO_RECONNECT_DISABLED;
import static com.ibm.mq.constants.CMQC.MQCNO_RECONNECT_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQCSP_AUTH_USER_ID_AND_PWD;
import static com.ibm.mq.constants.CMQC.MQRC_CSP_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_OPTIONS_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQ_APPL_NAME_LENGTH;
import static com.ibm.mq.constants.CMQC.MQ_CLIENT_USER_ID_LENGTH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.CSP;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.Protocol;
import java.util.HashMap;
import java.util.Map;

/** Connects to a queue manager, locally or as a client. */
public final class Connector {
  private static final int RECONNECT_OPTIONS =
      MQCNO_RECONNECT | MQCNO_RECONNECT_Q_MGR | MQCNO_RECONNECT_DISABLED;
  private static final int BINDING_OPTIONS = MQCNO_LOCAL_BINDING | MQCNO_CLIENT_BINDING;

  private Connector() {}

  /** Connects in this process's environment. */
  public static Link connect(Settings settings) throws ConnectException {
    return connect(settings, Map.of());
  }

  /** Connects as if these variables, such as EMCUE_DATA, were set. An empty one is unset. */
  public static Link connect(Settings given, Map<String, String> variables)
      throws ConnectException {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(variables);
    environment.values().removeIf(String::isEmpty);
    Settings settings = given.tidied();
    check(settings);
    if (settings.applicationName.isEmpty()) {
      settings.applicationName = environment.getOrDefault("MQAPPLNAME", programName());
    }
    Settings.Transport transport =
        switch (settings.options & BINDING_OPTIONS) {
          case MQCNO_LOCAL_BINDING -> Settings.Transport.BINDINGS;
          case MQCNO_CLIENT_BINDING -> Settings.Transport.CLIENT;
          default -> settings.transport;
        };
    return switch (transport) {
      case BINDINGS -> locally(settings, environment);
      case CLIENT -> new Route(settings, environment).connect();
      case BINDINGS_THEN_CLIENT -> locallyOrAsClient(settings, environment);
    };
  }

  private static void check(Settings settings) throws ConnectException {
    if (Integer.bitCount(settings.options & RECONNECT_OPTIONS) > 1
        || Integer.bitCount(settings.options & BINDING_OPTIONS) > 1) {
      throw new ConnectException(
          MQRC_OPTIONS_ERROR,
          "the connect options conflict; give at most one for reconnection, and one for the binding");
    }
    if (settings.user.getBytes(UTF_8).length > MQ_CLIENT_USER_ID_LENGTH) {
      throw new ConnectException(
          MQRC_CSP_ERROR, "the user id is longer than " + MQ_CLIENT_USER_ID_LENGTH + " bytes");
    }
  }

  /** Returns the main class or the jar, without as much of its package as does not fit. */
  private static String programName() {
    String command = System.getProperty("sun.java.command", "").strip();
    String name = command.replaceFirst("(?s)\\s.*", "").replaceFirst(".*[/\\\\]", "");
    while (name.length() > MQ_APPL_NAME_LENGTH
        && name.contains(".")
        && !name.matches("[^.]*\\.jar")) {
      name = name.substring(name.indexOf('.') + 1);
    }
    return name.isEmpty() ? "java" : name;
  }

  private static Link locally(Settings settings, Map<String, String> environment)
      throws ConnectException {
    SocketLink link = Bindings.connect(connectCall(settings), environment);
    link.listen(settings.listener);
    return link;
  }

  private static Link locallyOrAsClient(Settings settings, Map<String, String> environment)
      throws ConnectException {
    String why;
    try {
      return locally(settings, environment);
    } catch (ConnectException e) {
      int reason = e.result().reason();
      if (reason != MQRC_Q_MGR_NAME_ERROR && reason != MQRC_Q_MGR_NOT_AVAILABLE) {
        throw e;
      }
      why = e.result().why();
    }
    try {
      return new Route(settings, environment).connect();
    } catch (ConnectException e) {
      throw new ConnectException(
          e.result().reason(),
          e.result().why() + "\nA local connection was tried first: " + why,
          e.getCause());
    }
  }

  /** Returns a Connect with all but its channel. */
  static ConnectCall connectCall(Settings settings) {
    ConnectCall call = new ConnectCall();
    call.qMgrName = settings.queueManager;
    call.applName = settings.applicationName;
    call.applType = MQAT_JAVA;
    call.options = settings.options;
    call.tool = settings.tool;
    call.capabilities = Protocol.ALL_CAPABILITIES;
    call.clientID = settings.clientID;
    if (settings.family != null) {
      call.family = settings.family;
    }
    if (settings.password != null && !settings.password.isEmpty()) {
      call.credentials = new CSP();
      call.credentials.authenticationType = MQCSP_AUTH_USER_ID_AND_PWD;
      call.credentials.userID = settings.user;
      call.credentials.password = settings.password;
    }
    return call;
  }
}
