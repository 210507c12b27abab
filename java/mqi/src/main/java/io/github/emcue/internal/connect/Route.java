package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQCNO_NO_CONV_SHARING;
import static com.ibm.mq.constants.CMQC.MQCNO_RECONNECT;
import static com.ibm.mq.constants.CMQC.MQCNO_RECONNECT_DISABLED;
import static com.ibm.mq.constants.CMQC.MQCNO_RECONNECT_Q_MGR;
import static com.ibm.mq.constants.CMQC.MQRC_CHANNEL_CONFIG_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_ENVIRONMENT_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_HOST_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQC.MQRC_NOT_AUTHORIZED;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_Q_MGR_NOT_AVAILABLE;
import static com.ibm.mq.constants.CMQXC.MQRCN_DISABLED;
import static com.ibm.mq.constants.CMQXC.MQRCN_NO;
import static com.ibm.mq.constants.CMQXC.MQRCN_Q_MGR;
import static com.ibm.mq.constants.CMQXC.MQRCN_YES;

import io.github.emcue.internal.link.Cancellation;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.Link;
import io.github.emcue.internal.link.SocketLink;
import io.github.emcue.internal.protocol.Break;
import io.github.emcue.internal.protocol.ChannelCall;
import io.github.emcue.internal.protocol.ConnectCall;
import io.github.emcue.internal.protocol.DisconnectCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.reconnect.Policy;
import io.github.emcue.internal.reconnect.Policy.Delay;
import io.github.emcue.internal.reconnect.ReconnectingLink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Connects as a client. The channels are read once, so a reconnection goes by the same ones. */
final class Route {
  /**
   * How long each address of a list has to answer, each time round. A paused queue manager accepts
   * connections and says nothing, and one long wait would hide the instance that takes over.
   */
  private static final List<Duration> ROUNDS =
      Stream.of(2, 2, 2, 2, 2, 4, 16).map(Duration::ofSeconds).toList();

  private static final List<Delay> DELAYS =
      LongStream.of(1, 2, 4, 8, 16, 25).mapToObj(s -> new Delay(1000 * s, 250 * s)).toList();

  /** They never grow long, so that a client finds the next active instance soon. */
  private static final List<Delay> FAILOVER_DELAYS =
      List.of(new Delay(250, 250), new Delay(500, 500));

  private static final int ATTEMPTS_EXPLAINED = 20;

  private record Candidate(Channel channel, Address to) {}

  private final Settings settings;
  private final Configuration configuration;
  private final List<Channel> channels;
  private final boolean group;

  // Where the last connection went, and whether another instance may take over from that one.
  private volatile Candidate used;
  private volatile boolean failsOver;

  Route(Settings settings, Map<String, String> environment) throws ConnectException {
    this.settings = settings;
    configuration = new Configuration(environment);
    channels = Channels.find(settings, environment, configuration);
    group = settings.queueManager.isEmpty() || settings.queueManager.startsWith("*");
  }

  Link connect() throws ConnectException {
    List<Delay> delays = configuration.reconnectDelays();
    int seconds =
        settings.reconnectTimeout < 0
            ? configuration.reconnectSeconds()
            : settings.reconnectTimeout;
    SocketLink link = dial(null, new Cancellation());
    int mode = reconnectMode(used.channel);
    if (mode != MQRCN_NO && link.connection().channel.sharedConversations > 0) {
      List<Delay> byDefault = failsOver ? FAILOVER_DELAYS : DELAYS;
      Policy policy =
          new Policy(
              mode == MQRCN_Q_MGR,
              Duration.ofSeconds(seconds),
              delays.isEmpty() ? byDefault : delays);
      return new ReconnectingLink(
          link, this::dial, policy, settings.family != null, settings.listener);
    }
    if (mode != MQRCN_NO && (settings.options & (MQCNO_RECONNECT | MQCNO_RECONNECT_Q_MGR)) != 0) {
      link.call(new DisconnectCall());
      throw new ConnectException(
          MQRC_ENVIRONMENT_ERROR,
          "reconnection needs SHARECNV above 0 at both ends of channel " + used.channel.name);
    }
    link.listen(settings.listener);
    return link;
  }

  private int reconnectMode(Channel channel) throws ConnectException {
    int byDefault = configuration.defaultReconnect(channel.defaultReconnect);
    if (byDefault == MQRCN_DISABLED || (settings.options & MQCNO_RECONNECT_DISABLED) != 0) {
      return MQRCN_NO;
    } else if ((settings.options & MQCNO_RECONNECT) != 0) {
      return MQRCN_YES;
    }
    return (settings.options & MQCNO_RECONNECT_Q_MGR) != 0 ? MQRCN_Q_MGR : byDefault;
  }

  /** Tries each address of each channel, until one connects or refuses the user. */
  private SocketLink dial(Break cut, Cancellation cancellation) throws ConnectException {
    List<Candidate> left = candidates();
    boolean oneRound = left.size() == 1 || configuration.setsConnectTimeout();
    Map<Candidate, ConnectException> failures = new LinkedHashMap<>();
    for (Duration limit : oneRound ? List.of(configuration.connectTimeout()) : ROUNDS) {
      boolean anySilent = false;
      List<Candidate> unreached = new ArrayList<>();
      for (Candidate candidate : left) {
        long began = System.nanoTime();
        try {
          return attempt(candidate, limit, cut, cancellation);
        } catch (ConnectException e) {
          failures.put(candidate, e);
          if (e.result().reason() == MQRC_NOT_AUTHORIZED || cancellation.isCancelled()) {
            throw summarise(failures, e);
          }
          if (e.result().reason() == MQRC_HOST_NOT_AVAILABLE) {
            unreached.add(candidate);
            anySilent |= System.nanoTime() - began >= limit.toNanos();
          }
          List<Address> addresses = candidate.channel.addresses;
          if (group && candidate.to.equals(addresses.get(addresses.size() - 1))) {
            ChannelOrder.demote(candidate.channel);
          }
        }
      }
      left = anySilent ? unreached : List.of();
    }
    throw summarise(failures, List.copyOf(failures.values()).get(failures.size() - 1));
  }

  /** Puts last the instance whose connection has broken, if another can take over from it. */
  private List<Candidate> candidates() {
    List<Candidate> list = new ArrayList<>();
    for (Channel channel : group ? ChannelOrder.draw(channels) : channels) {
      channel.addresses.forEach(to -> list.add(new Candidate(channel, to)));
    }
    if (failsOver && list.remove(used)) {
      list.add(used);
    }
    return list;
  }

  private SocketLink attempt(
      Candidate candidate, Duration limit, Break cut, Cancellation cancellation)
      throws ConnectException {
    Channel channel = candidate.channel;
    if (!channel.exit.isEmpty()) {
      throw new ConnectException(
          MQRC_CHANNEL_CONFIG_ERROR,
          "emcue runs no channel exits, and will not connect without \"%s\"; take it out of the table"
              .formatted(channel.exit));
    }
    ConnectCall call = Connector.connectCall(settings);
    String member = cut == null ? settings.groupMember : "";
    call.qMgrName = group ? member : settings.queueManager;
    call.channel = new ChannelCall();
    call.channel.name = channel.name;
    call.channel.user =
        settings.user.isEmpty() ? System.getProperty("user.name", "") : settings.user;
    call.channel.heartbeat = channel.heartbeat;
    call.channel.maxMsgLength = Math.min(channel.maxMessageLength, Protocol.MAX_MESSAGE_LENGTH);
    boolean alone = (settings.options & MQCNO_NO_CONV_SHARING) != 0;
    call.channel.sharedConversations =
        alone ? Math.min(1, channel.sharedConversations) : channel.sharedConversations;
    call.channel.resumable = reconnectMode(channel) != MQRCN_NO;
    call.channel.resume = cut;
    Tls tls = channel.cipher.isEmpty() ? null : new Tls(channel, settings, configuration);
    SocketLink link =
        new Endpoint(candidate.to, channel.localAddresses, tls, configuration.keepsAlive())
            .connect(call, limit, configuration.connectTimeout(), cancellation);
    call.channel.resume = null;
    used = candidate;
    failsOver = call.channel.failoverMillis > 0;
    return link;
  }

  /** Gives the last attempt's reason and cause, and explains every attempt. */
  private ConnectException summarise(
      Map<Candidate, ConnectException> failures, ConnectException last) {
    List<String> lines = new ArrayList<>();
    failures.forEach(
        (candidate, e) ->
            lines.add(
                "channel %s at %s: %s"
                    .formatted(candidate.channel.name, candidate.to, e.result().why())));
    int extra = lines.size() - ATTEMPTS_EXPLAINED;
    if (extra > 0) {
      lines.subList(0, extra).clear();
      lines.add(0, extra + " attempts failed before these:");
    }
    int reason = last.result().reason();
    if (settings.channelTable != null && reason == MQRC_Q_MGR_NAME_ERROR) {
      reason = MQRC_Q_MGR_NOT_AVAILABLE;
    }
    return new ConnectException(Result.fail(reason, String.join("\n", lines)), last.getCause());
  }
}
