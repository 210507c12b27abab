package io.github.emcue.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.emcue.bench.RequestReply.Workload;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs every measurement, and prints a table. */
public final class Bench {
  private static final int ROUNDS = Integer.getInteger("bench.rounds", 5);
  private static final Duration TRIAL = Duration.ofMillis(Long.getLong("bench.millis", 1000));
  // Artemis's server needs this long for its compiler to finish, on two cores.
  private static final Duration WARM_UP = TRIAL.multipliedBy(8);

  private Bench() {}

  /** Takes the path of the emcue binary. */
  public static void main(String[] args) throws Exception {
    System.out.println(
        "| Round trips a second | emcue | Artemis | Ratio | Artemis, tuned | Ratio |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    Path folder =
        Files.createTempDirectory(Path.of(System.getProperty("bench.dir", "/var/tmp")), "bench");
    try (Server emcue = Server.emcue(args[0], folder);
        Server artemis = Server.artemis(folder, false);
        Server tuned = Server.artemis(folder, true)) {
      for (boolean persistent : List.of(false, true)) {
        for (boolean listener : List.of(false, true)) {
          compare(new Workload(persistent, listener), emcue, artemis, tuned);
        }
      }
    } finally {
      delete(folder);
    }
    timeStarts(args[0]);
  }

  private static void compare(Workload workload, Server... servers) throws Exception {
    double[][] rates = new double[servers.length][ROUNDS];
    for (Server server : servers) {
      new RequestReply(workload).measure(server.factory(), WARM_UP);
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (int turn = 0; turn < servers.length; turn++) {
        int next = (round + turn) % servers.length;
        rates[next][round] = new RequestReply(workload).measure(servers[next].factory(), TRIAL);
      }
    }
    double ours = median(rates[0]);
    System.out.printf("| %s | %,.0f |", workload, ours);
    for (int other = 1; other < servers.length; other++) {
      double theirs = median(rates[other]);
      System.out.printf(" %,.0f | %.2f |", theirs, ours / theirs);
    }
    System.out.println();
  }

  private static void timeStarts(String binary) throws IOException, InterruptedException {
    double[] millis = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      Process start = Server.java(FirstStart.class, binary).redirectError(Redirect.INHERIT).start();
      String printed = new String(start.getInputStream().readAllBytes(), UTF_8);
      if (start.waitFor() != 0) {
        throw new IOException("a test's queue manager did not start");
      }
      millis[round] = Double.parseDouble(printed);
    }
    System.out.printf("%nA test's first queue manager is ready in %.0f ms.%n", median(millis));
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
