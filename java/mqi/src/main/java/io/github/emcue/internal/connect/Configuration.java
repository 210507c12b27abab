package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_CHANNEL_CONFIG_ERROR;

import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.reconnect.Policy.Delay;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The attributes of mqclient.ini that a Java client reads. The client's configuration file, and
 * then system properties, override each as com.ibm.mq.cfg.Stanza.Name.
 */
final class Configuration {
  private static final String PREFIX = "com.ibm.mq.cfg.";
  private static final String FILE_PROPERTY = "com.ibm.msg.client.config.location";
  private static final String INI = "mqclient.ini";
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DELAYS = 100;
  private static final Duration DEFAULT_CONNECT_TIMEOUT = Duration.ofSeconds(30);
  private static final int DEFAULT_RECONNECT_SECONDS = 1800;

  private static final Pattern STANZA = Pattern.compile("(\\w++)\\s*+:\\s*+(.*)");
  private static final Pattern ATTRIBUTE = Pattern.compile("([\\w.]++)\\s*+=(.*)");
  private static final String DELAY = "\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)\\s*";

  private record Value(String text, String source) {}

  private final Map<String, Value> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Configuration(Map<String, String> environment) throws ConnectException {
    String source = INI;
    try {
      Optional<Path> ini = findIni(environment);
      if (ini.isPresent()) {
        source = ini.get().toString();
        readIni(ini.get());
      }
      String location = System.getProperty(FILE_PROPERTY, "");
      if (!location.isBlank()) {
        source = "the file that " + FILE_PROPERTY + " names";
        override(readProperties(location), " in " + source);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new ConnectException(MQRC_CHANNEL_CONFIG_ERROR, source + ": " + e.getMessage(), e);
    }
    override(System.getProperties(), "");
  }

  /** Searches in IBM's order, with emcue's data folder in the place of /var/mqm. */
  private static Optional<Path> findIni(Map<String, String> environment) {
    List<Path> places = new ArrayList<>();
    String named = System.getProperty("MQCLNTCF", environment.getOrDefault("MQCLNTCF", ""));
    if (!named.isEmpty()) {
      places.add(pathOf(named));
    }
    places.add(Path.of(INI).toAbsolutePath());
    DataFolder.find(environment).ifPresent(folder -> places.add(folder.resolve(INI)));
    places.add(Path.of(environment.getOrDefault("HOME", ""), INI));
    return places.stream().filter(Files::exists).findFirst();
  }

  private static Path pathOf(String location) {
    if (!location.startsWith("file:")) {
      return Path.of(location);
    }
    URI uri = URI.create(location.replace(" ", "%20"));
    return Path.of(uri.isOpaque() ? uri.getSchemeSpecificPart() : uri.getPath());
  }

  private void readIni(Path path) throws IOException {
    List<String> lines;
    try (InputStream in = Files.newInputStream(path)) {
      lines = TextFile.read(in, MAX_BYTES).replace('\u00A0', ' ').lines().toList();
    }
    String stanza = null;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip();
      Matcher start = STANZA.matcher(line);
      // The manual lets a stanza's first attribute share its line.
      if (start.matches()) {
        stanza = start.group(1);
        line = start.group(2);
      }
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      Matcher attribute = ATTRIBUTE.matcher(line);
      // The line is not quoted, since it may hold a password.
      if (stanza == null || !attribute.matches()) {
        throw new IOException(
            "line %d must be a stanza such as CHANNELS:, or Name=value below one, or a comment after #"
                .formatted(i + 1));
      }
      String source = "%s on line %d of %s".formatted(attribute.group(1), i + 1, path);
      put(stanza + "." + attribute.group(1), attribute.group(2), source);
    }
  }

  /** As in IBM's client, a file that is not there leaves the defaults. */
  private static Properties readProperties(String location) throws IOException {
    boolean local = location.startsWith("file:") || !location.matches("\\w{2,}:.*");
    Properties properties = new Properties();
    if (!local || Files.exists(pathOf(location))) {
      URL url = (local ? pathOf(location).toUri() : URI.create(location)).toURL();
      properties.load(
          new StringReader(Download.text(url, MAX_BYTES, DEFAULT_CONNECT_TIMEOUT, null)));
    }
    return properties;
  }

  private void override(Properties properties, String where) {
    for (String name : properties.stringPropertyNames()) {
      if (name.startsWith(PREFIX)) {
        put(name.substring(PREFIX.length()), properties.getProperty(name, ""), name + where);
      }
    }
  }

  private void put(String name, String text, String source) {
    if (!text.isBlank()) {
      values.put(name, new Value(text.strip(), source));
    }
  }

  /** Returns an attribute in upper case, or "" if it is not set. */
  private String get(String name, String form, String advice) throws ConnectException {
    Value value = values.get(name);
    String text = value == null ? "" : value.text.toUpperCase(Locale.ROOT);
    if (value != null && !text.matches(form)) {
      throw new ConnectException(MQRC_CHANNEL_CONFIG_ERROR, value.source + " must be " + advice);
    }
    return text;
  }

  private int seconds(String name, int otherwise) throws ConnectException {
    String digits = get(name, "\\d{1,9}", "a whole number of seconds");
    return digits.isEmpty() ? otherwise : Integer.parseInt(digits);
  }

  /** Returns YES, NO or "". */
  private String flag(String name) throws ConnectException {
    String word = get(name, "Y|YES|T|TRUE|N|NO|F|FALSE", "YES or NO");
    return word.isEmpty() ? "" : word.matches("[YT].*") ? "YES" : "NO";
  }

  boolean setsConnectTimeout() throws ConnectException {
    return seconds("TCP.Connect_Timeout", 0) != 0;
  }

  Duration connectTimeout() throws ConnectException {
    int seconds = seconds("TCP.Connect_Timeout", 0);
    return seconds == 0 ? DEFAULT_CONNECT_TIMEOUT : Duration.ofSeconds(seconds);
  }

  boolean keepsAlive() throws ConnectException {
    return flag("TCP.KeepAlive").equals("YES");
  }

  /** Returns an MQRCN constant. */
  int defaultReconnect(int otherwise) throws ConnectException {
    List<String> words = List.of("NO", "YES", "QMGR", "DISABLED");
    String word = get("CHANNELS.DefRecon", String.join("|", words), "NO, YES, QMGR or DISABLED");
    return word.isEmpty() ? otherwise : words.indexOf(word);
  }

  int reconnectSeconds() throws ConnectException {
    return seconds("CHANNELS.MQReconnectTimeout", DEFAULT_RECONNECT_SECONDS);
  }

  /** Returns none if they are not set. */
  List<Delay> reconnectDelays() throws ConnectException {
    String text =
        get(
            "CHANNELS.ReconDelay",
            "(?:" + DELAY + "){1," + MAX_DELAYS + "}",
            "up to " + MAX_DELAYS + " delays in milliseconds, as in (1000,200)(2000)");
    return Pattern.compile(DELAY)
        .matcher(text)
        .results()
        .map(
            m ->
                new Delay(
                    Long.parseLong(m.group(1)),
                    m.group(2) == null ? 0 : Long.parseLong(m.group(2))))
        .toList();
  }

  /** Reports whether SNI gives the host's name, and not the channel's. */
  boolean sendsHostName() throws ConnectException {
    String sent = get("SSL.OutboundSNI", "CHANNEL|HOSTNAME", "CHANNEL or HOSTNAME");
    return sent.isEmpty() ? flag("SSL.AllowOutboundSNI").equals("NO") : sent.equals("HOSTNAME");
  }

  boolean validatesCertificates() throws ConnectException {
    return !get("SSL.CertificateValPolicy", "ANY|RFC5280|NONE", "ANY, RFC5280 or NONE")
        .equals("NONE");
  }
}
