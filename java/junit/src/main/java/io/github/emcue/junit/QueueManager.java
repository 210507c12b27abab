package io.github.emcue.junit;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A throwaway queue manager, with the developer objects such as DEV.QUEUE.1. Any thread may use it.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final QueueManager QM = QueueManager.builder().mqsc("DEFINE QLOCAL(ORDERS)").build();
 * }</pre>
 *
 * <p>In a static field it serves the whole class, and in an instance field each test has its own.
 * Outside JUnit, close it. It never outlives the JVM. What emcue refuses is an {@link
 * IllegalStateException} with emcue's explanation.
 */
public final class QueueManager
    implements AutoCloseable,
        BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        AfterAllCallback {
  private static final String HOST = "127.0.0.1";

  /** The user is not an administrator, because CONNAUTH would ask one for a password. */
  private static final String CHANNEL_DEFINITION =
      """
      DEFINE CHANNEL(%1$s) CHLTYPE(SVRCONN) MAXMSGL(104857600) DESCR('For a JUnit test')
      SET CHLAUTH(%1$s) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(MAP) MCAUSER('test')
      SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('test') AUTHADD(ALL)
      SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) PRINCIPAL('test') AUTHADD(ALL,CRT)
      SET AUTHREC PROFILE('**') OBJTYPE(TOPIC) PRINCIPAL('test') AUTHADD(ALL,CRT)
      SET AUTHREC PROFILE('**') OBJTYPE(CHANNEL) PRINCIPAL('test') AUTHADD(ALL,CRT)
      SET AUTHREC PROFILE('**') OBJTYPE(NAMELIST) PRINCIPAL('test') AUTHADD(ALL,CRT)
      SET AUTHREC PROFILE('**') OBJTYPE(PROCESS) PRINCIPAL('test') AUTHADD(ALL,CRT)
      """;

  private final String name;
  private final String channel;
  private final Lifetime lifetime;

  /** It has the queue managers that start and end together, this one too, by name. */
  private final Map<String, QueueManager> all;

  private volatile boolean mayHaveFaults;

  private QueueManager(
      String name, String channel, Lifetime lifetime, Map<String, QueueManager> all) {
    this.name = name;
    this.channel = channel;
    this.lifetime = lifetime;
    this.all = all;
  }

  /** Returns the first of the queue managers that some builders describe. */
  private static QueueManager of(List<Builder> builders) {
    // The channel needs no password, so its name is what keeps this machine's other users out.
    String random = UUID.randomUUID().toString().replace("-", "").substring(17);
    String channel = "TEST." + random.toUpperCase(Locale.ROOT);
    Map<String, List<Script>> scripts = new LinkedHashMap<>();
    Map<String, Map<String, String>> passwords = new HashMap<>();
    for (Builder builder : builders) {
      List<Script> own = new ArrayList<>(builder.scripts);
      own.add(0, Script.text(CHANNEL_DEFINITION.formatted(channel)));
      if (scripts.put(builder.name, own) != null) {
        throw new IllegalArgumentException(
            "two of the queue managers are named " + builder.name + "; give each its own name");
      }
      passwords.put(builder.name, Map.copyOf(builder.passwords));
    }
    boolean strict = builders.stream().anyMatch(builder -> builder.strict);
    List<String> flags = List.of("--listen=" + HOST + ":0", "--strict=" + strict);
    var lifetime = new Lifetime(() -> withUsers(Run.start(flags, scripts), passwords), strict);
    Map<String, QueueManager> all = new LinkedHashMap<>();
    for (String name : scripts.keySet()) {
      all.put(name, new QueueManager(name, channel, lifetime, all));
    }
    return all.get(builders.get(0).name);
  }

  private static Run withUsers(Run run, Map<String, Map<String, String>> passwords) {
    try {
      passwords.forEach(
          (qmgr, users) ->
              users.forEach(
                  (user, password) ->
                      run.command(
                          Script.encode(password + "\n"),
                          List.of("user", "add", "--qmgr=" + qmgr, "--", user))));
      return run;
    } catch (IllegalStateException e) {
      run.stop();
      throw e;
    }
  }

  /** Begins to describe a queue manager. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a queue manager named QM1, and returns it once these MQSC scripts have run. */
  public static QueueManager start(String... mqsc) {
    Builder builder = builder();
    for (String script : mqsc) {
      builder.mqsc(script);
    }
    return builder.start();
  }

  /** Returns the name to connect to. */
  public String name() {
    return name;
  }

  /** Returns a queue manager that was given to {@link Builder#join}, or the first of them. */
  public QueueManager joined(String name) {
    if (!all.containsKey(name)) {
      throw new IllegalArgumentException(
          name + " is not among " + all.keySet() + "; add it with Builder.join");
    }
    return all.get(name);
  }

  /** Returns the loopback address that it listens on. */
  public String host() {
    return HOST;
  }

  /** Returns the port that it listens on, which was a free one. */
  public int port() {
    return lifetime.run().port(name);
  }

  /** Returns a channel that needs no password. Its user, test, may use every queue and topic. */
  public String channel() {
    return channel;
  }

  /** Returns the host and port as MQ writes them, such as {@code 127.0.0.1(40123)}. */
  public String connectionName() {
    return host() + "(" + port() + ")";
  }

  /**
   * Returns a new factory that connects as a client, through {@link #channel}.
   *
   * @param type {@code ConnectionFactory.class} or {@code MQConnectionFactory.class} of either
   *     namespace, or their queue or topic forms
   */
  public <T> T connectionFactory(Class<T> type) {
    return Factories.create(type, this);
  }

  /** Returns a new table for {@code new MQQueueManager(qm.name(), qm.properties())}. */
  @SuppressWarnings({"JdkObsolete", "NonApiType"}) // MQQueueManager takes a Hashtable.
  public Hashtable<String, Object> properties() {
    return new Hashtable<>(
        Map.of(
            "transport",
            "MQSeries Client",
            "hostname",
            host(),
            "port",
            port(),
            "channel",
            channel));
  }

  /**
   * Gives Spring the {@code ibm.mq.*} properties of IBM's starter. In a {@code
   * DynamicPropertySource} method, call {@code qm.springProperties(registry::add)}.
   */
  public void springProperties(BiConsumer<String, Supplier<Object>> registry) {
    registry.accept("ibm.mq.queue-manager", this::name);
    registry.accept("ibm.mq.conn-name", this::connectionName);
    registry.accept("ibm.mq.channel", this::channel);
    // These hide the service's own credentials, which this queue manager does not know.
    registry.accept("ibm.mq.user", () -> "");
    registry.accept("ibm.mq.password", () -> "");
  }

  /** Returns the variables that lead a child process here, as a local program or as a client. */
  public Map<String, String> environment() {
    return Map.of(
        "EMCUE_DATA",
        lifetime.run().dataFolder(),
        "MQSERVER",
        channel + "/TCP/" + connectionName());
  }

  /** Runs an MQSC script, and returns what {@code runmqsc} prints. It throws if a command fails. */
  public String mqsc(String script) {
    return lifetime.run().command(Script.encode(script), List.of("runmqsc", name));
  }

  /** Returns how many messages a local queue holds, as CURDEPTH counts them. */
  public int depth(String queue) {
    if (!queue.contains("*")) {
      JsonObject answer = json("queues", "--qmgr=" + name, "--json", "--", queue);
      if (answer.has("depth")) {
        return answer.get("depth").getAsInt();
      }
    }
    throw new IllegalArgumentException(queue + " has no depth; name one local queue");
  }

  /** Adds a fault, which lasts until it has hit its calls, is cleared, or the test ends. */
  public void inject(Fault fault) {
    mayHaveFaults = true;
    mqsc(fault.toString());
  }

  /** Returns how many faults have calls left to hit. Zero shows that the code met them all. */
  public int pendingFaults() {
    return json("fault", "list", "--qmgr=" + name, "--json").getAsJsonArray("faults").size();
  }

  /** Removes every fault. A call that is being delayed goes on waiting. */
  public void clearFaults() {
    mayHaveFaults = false;
    lifetime.run().command("fault", "clear", "--qmgr=" + name);
  }

  /**
   * Moves the queue manager's clock on. By the time it returns, what has expired is gone. The JVM's
   * clock does not move, and a receive's timeout still takes real time.
   */
  public void advanceClock(Duration by) {
    mqsc("EMCUE CLOCK ADVANCE(" + Mqsc.duration(by) + ")");
  }

  /** Ends this queue manager and those joined to it for good, and removes their files. */
  @Override
  public void close() {
    lifetime.close();
  }

  /** JUnit calls this. */
  @Override
  public void beforeAll(ExtensionContext context) {
    lifetime.enter(context);
  }

  /** JUnit calls this. */
  @Override
  public void beforeEach(ExtensionContext context) {
    lifetime.enter(context);
  }

  /** JUnit calls this. */
  @Override
  public void afterEach(ExtensionContext context) {
    lifetime.leave(context);
    for (QueueManager qm : all.values()) {
      if (qm.mayHaveFaults && lifetime.isRunning()) {
        qm.clearFaults();
      }
    }
  }

  /** JUnit calls this. */
  @Override
  public void afterAll(ExtensionContext context) {
    lifetime.leave(context);
  }

  private JsonObject json(String... arguments) {
    return new Gson().fromJson(lifetime.run().command(arguments), JsonObject.class);
  }

  /** Describes a queue manager. Its scripts run in the order given, before any connection. */
  public static final class Builder {
    private final List<Script> scripts = new ArrayList<>();
    private final Map<String, String> passwords = new HashMap<>();
    private final List<Builder> joined = new ArrayList<>();
    private String name = "QM1";
    private boolean strict;

    private Builder() {}

    /** Names the queue manager. The default is QM1. Several may run under one name. */
    public Builder name(String name) {
      this.name = Objects.requireNonNull(name, "name");
      return this;
    }

    /** Adds the text of an MQSC script. */
    public Builder mqsc(String script) {
      scripts.add(Script.text(script));
      return this;
    }

    /** Adds an MQSC file, or a folder's {@code *.mqsc} in name order. */
    public Builder mqscFile(Path file) {
      scripts.add(Script.path(file));
      return this;
    }

    /** Adds an MQSC script by its name from the root of the class path. */
    public Builder mqscResource(String name) {
      scripts.add(Script.resource(name));
      return this;
    }

    /** Adds a user, for code that connects with a password. Any other password is refused. */
    public Builder user(String name, String password) {
      if (password.contains("\n") || password.contains("\r")) {
        throw new IllegalArgumentException("a password is one line; remove the line break");
      }
      passwords.put(Objects.requireNonNull(name, "name"), password);
      return this;
    }

    /**
     * Adds another queue manager, and those that it has joined so far. They start and end together
     * and share a clock, and their channels and clusters reach each other whatever CONNAME says.
     */
    public Builder join(Builder other) {
      joined.addAll(other.withJoined());
      return this;
    }

    private List<Builder> withJoined() {
      List<Builder> builders = new ArrayList<>(joined);
      builders.add(0, this);
      return builders;
    }

    /**
     * Makes the queue manager's end throw, if it accepted something that IBM MQ may refuse, or if
     * messages are stranded on a transmission queue. It covers joined queue managers too.
     */
    public Builder strict() {
      strict = true;
      return this;
    }

    /** Returns a queue manager that starts when JUnit or the test first needs it. */
    public QueueManager build() {
      return of(withJoined());
    }

    /** Returns a queue manager that is running. */
    public QueueManager start() {
      QueueManager qm = build();
      qm.lifetime.run();
      return qm;
    }
  }
}
