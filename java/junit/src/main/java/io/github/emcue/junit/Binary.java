package io.github.emcue.junit;

import java.io.File;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the emcue program: where the user says, or else in emcue-binary, or else on PATH. */
final class Binary {
  private static Path unpacked;

  private Binary() {}

  static Path find() {
    return named("the property emcue.binary", System.getProperty("emcue.binary"))
        .or(() -> named("EMCUE_BINARY", System.getenv("EMCUE_BINARY")))
        .or(Binary::fromJar)
        .or(Binary::onPath)
        .orElseThrow(() -> new IllegalStateException(whyMissing()));
  }

  private static Optional<Path> named(String setting, String value) {
    if (value == null || value.isEmpty()) {
      return Optional.empty();
    }
    Path file = Path.of(value).toAbsolutePath();
    if (!isProgram(file)) {
      throw new IllegalStateException(
          "%s names %s, which is not a program; give the path of bin/emcue, or unset it"
              .formatted(setting, file));
    }
    return Optional.of(file);
  }

  private static synchronized Optional<Path> fromJar() {
    if (unpacked == null) {
      String resource = "/io/github/emcue/binary/" + platform();
      URL program = Binary.class.getResource(resource);
      URL digest = Binary.class.getResource(resource + ".sha256");
      if (program != null && digest != null) {
        unpacked = Cache.ofThisUser().unpack(program, digest);
      }
    }
    return Optional.ofNullable(unpacked);
  }

  private static Optional<Path> onPath() {
    return Stream.of(Objects.toString(System.getenv("PATH"), "").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, "emcue").toAbsolutePath())
        .filter(Binary::isProgram)
        .findFirst();
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  /** Returns Go's names for the system and the processor, such as linux-arm64. */
  private static String platform() {
    String processor = System.getProperty("os.arch");
    return System.getProperty("os.name").toLowerCase(Locale.ROOT)
        + "-"
        + (processor.equals("aarch64") ? "arm64" : processor);
  }

  private static String whyMissing() {
    if (!platform().startsWith("linux-")) {
      return "emcue's queue manager runs only on Linux, and this is %s; run the tests in a Linux container or virtual machine"
          .formatted(System.getProperty("os.name"));
    }
    return ("there is no emcue program for %s on the class path or on PATH; add the dependency"
            + " io.github.emcue-mq:emcue-binary, as make install-java builds it, or set"
            + " EMCUE_BINARY to the path of bin/emcue")
        .formatted(platform());
  }
}
