package io.github.emcue.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only another JVM can show: its death, and how its settings choose the program. */
class OtherJvmTest {
  @TempDir private Path temporary;

  /** Starts a queue manager, says so, and ends with its input, without closing it. */
  static final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
      System.out.println("depth " + QueueManager.start().depth("DEV.QUEUE.1"));
      System.in.readAllBytes();
    }
  }

  @Test
  void nothingOutlivesAKilledJvm() throws Exception {
    Process jvm = jvm("-Demcue.binary=" + Binary.find()).redirectErrorStream(true).start();
    assertEquals("depth 0", jvm.inputReader(UTF_8).readLine());
    List<ProcessHandle> processes = jvm.descendants().toList();
    assertFalse(processes.isEmpty());
    assertEquals(1, files().size());

    jvm.toHandle().destroyForcibly();
    for (ProcessHandle process : processes) {
      while (isRunning(process)) {
        Thread.sleep(10); // the test's timeout is the deadline
      }
    }
    assertEquals(List.of(), files());
  }

  @Test
  void theProgramIsTakenFromPathIfNoJarHasIt(@TempDir Path bin) throws IOException {
    Files.createSymbolicLink(bin.resolve("emcue"), Binary.find());
    ProcessBuilder jvm = jvm("-Dos.arch=other");
    jvm.environment().put("PATH", "/absent::" + bin);
    assertPrints("depth 0", jvm);
  }

  @Test
  void aMissingProgramGetsTheFix() {
    assertPrints("no emcue program for linux-other", jvm("-Dos.arch=other"));
    assertPrints("runs only on Linux", jvm("-Dos.name=SunOS"));
    assertPrints("emcue.binary names /absent", jvm("-Demcue.binary=/absent"));
    ProcessBuilder jvm = jvm();
    jvm.environment().put("EMCUE_BINARY", "/bin/true");
    assertPrints("/bin/true started no queue manager", jvm);
  }

  /** It has no PATH, and its temporary files go in the test's folder. */
  private ProcessBuilder jvm(String... options) {
    var jvm = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin/java").toString());
    jvm.command().addAll(List.of(options));
    jvm.command().addAll(List.of("-Djava.io.tmpdir=" + temporary, Main.class.getName()));
    jvm.environment().clear();
    jvm.environment().put("TMPDIR", temporary.toString());
    jvm.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return jvm;
  }

  private static void assertPrints(String text, ProcessBuilder jvm) {
    String output = Programs.run(jvm, "").output();
    assertTrue(output.contains(text), output);
  }

  /** An orphan that has ended stays a zombie where process 1 reaps none, as in many containers. */
  private static boolean isRunning(ProcessHandle process) {
    try {
      return !Files.readString(Path.of("/proc/" + process.pid() + "/stat")).contains(") Z ");
    } catch (IOException e) {
      return process.isAlive();
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(temporary)) {
      return files.toList();
    }
  }
}
