package io.github.emcue.junit;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One {@code emcue run}, from its start to its end.
 *
 * <p>Its command is a shell that reports where the queue manager is, and then waits for the end of
 * its standard input. Only this JVM holds the other end of that pipe, so the kernel closes it
 * however the JVM dies, and {@code emcue run} then ends the queue manager and removes its folder.
 */
final class Run {
  /** It uses only what is built into the shell, so it needs no PATH. */
  private static final String REPORT_AND_WAIT =
      "printf '%s\\0' \"${MQSERVER##*\\(}\" \"$MQCCDTURL\" \"$EMCUE_DATA\"; read -r line; exit 0";

  /** These would send a command to some other queue manager. */
  private static final List<String> DIVERTING_VARIABLES =
      List.of("EMCUE_EMBEDDED", "EMCUE_STORE", "MQ_CONNECT_TYPE", "MQSERVER");

  private final Path binary;
  private final Path scriptFolder;
  private final Child child;
  private final Map<String, Integer> ports;
  private final String dataFolder;

  /**
   * Returns once the scripts have run and every queue manager is listening.
   *
   * @param scripts has those of each queue manager, the default one first
   */
  static Run start(List<String> flags, Map<String, List<Script>> scripts) {
    Path binary = Binary.find();
    try {
      Path folder = Files.createTempDirectory("emcue-junit-");
      try {
        List<String> command = new ArrayList<>(List.of(binary.toString(), "run"));
        command.addAll(flags);
        command.addAll(describe(scripts, folder));
        command.addAll(List.of("--", "/bin/sh", "-c", REPORT_AND_WAIT));
        String first = scripts.keySet().iterator().next();
        return new Run(binary, folder, first, new Child(new ProcessBuilder(command)));
      } catch (IllegalStateException e) {
        throw new IllegalStateException(withoutFolder(e.getMessage(), folder), e.getCause());
      } finally {
        remove(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the set-up scripts in java.io.tmpdir", e);
    }
  }

  private static List<String> describe(Map<String, List<Script>> scripts, Path folder)
      throws IOException {
    List<String> flags = new ArrayList<>();
    boolean joined = scripts.size() > 1;
    for (Map.Entry<String, List<Script>> qmgr : scripts.entrySet()) {
      String named = (joined ? "--qmgr=" : "--name=") + qmgr.getKey();
      flags.add(named);
      for (Script script : qmgr.getValue()) {
        Path own = Files.createDirectory(folder.resolve(Integer.toString(flags.size())));
        flags.add((joined ? named : "--mqsc") + "=" + script.file(own));
      }
    }
    return flags;
  }

  private Run(Path binary, Path scriptFolder, String first, Child child) throws IOException {
    this.binary = binary;
    this.scriptFolder = scriptFolder;
    this.child = child;
    String portAndBracket = child.readUntilNul();
    String channelTable = child.readUntilNul();
    dataFolder = child.readUntilNul();
    if (portAndBracket.matches("\\d{1,5}\\)")) {
      ports = Map.of(first, Integer.parseInt(portAndBracket.replace(")", "")));
    } else if (!channelTable.isEmpty()) {
      ports = portsIn(Path.of(channelTable));
    } else {
      child.finish(new byte[0]);
      throw new IllegalStateException(
          binary + " started no queue manager; set EMCUE_BINARY to the emcue program");
    }
  }

  /** A run with several queue managers gives their ports in a channel table. */
  private static Map<String, Integer> portsIn(Path channelTable) throws IOException {
    Map<String, Integer> ports = new HashMap<>();
    JsonObject table = JsonParser.parseString(Files.readString(channelTable)).getAsJsonObject();
    for (JsonElement channel : table.getAsJsonArray("channel")) {
      JsonObject client = channel.getAsJsonObject().getAsJsonObject("clientConnection");
      JsonObject address = client.getAsJsonArray("connection").get(0).getAsJsonObject();
      ports.put(client.get("queueManager").getAsString(), address.get("port").getAsInt());
    }
    return ports;
  }

  /** The scripts' folder lasts only for the start, so a message names a script without it. */
  private static String withoutFolder(String message, Path scriptFolder) {
    return message.replaceAll(Pattern.quote(scriptFolder.toString()) + "/\\d+/", "");
  }

  private static void remove(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  int port(String qmgr) {
    return ports.get(qmgr);
  }

  String dataFolder() {
    return dataFolder;
  }

  /** Runs one of emcue's commands as an administrator, and returns what it printed. */
  String command(byte[] input, List<String> arguments) {
    var command = new ProcessBuilder(binary.toString());
    command.command().addAll(arguments);
    command.environment().keySet().removeAll(DIVERTING_VARIABLES);
    command.environment().put("EMCUE_DATA", dataFolder);
    return new Child(command).finish(input);
  }

  String command(String... arguments) {
    return command(new byte[0], List.of(arguments));
  }

  /** Returns once the process and its files are gone, and logs the notes that it printed. */
  void stop() {
    child.finish(new byte[0]);
    String notes = withoutFolder(child.errors(), scriptFolder).strip();
    if (!notes.isEmpty()) {
      System.getLogger(QueueManager.class.getName()).log(Level.WARNING, notes);
    }
  }
}
