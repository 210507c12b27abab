package io.github.emcue.internal.connect;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the folder where queue managers live, as emcue's commands do. */
final class DataFolder {
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

  private DataFolder() {}

  /** The environment must have no empty values. */
  static Optional<Path> find(Map<String, String> environment) {
    if (environment.containsKey("EMCUE_DATA")) {
      return Optional.of(Path.of(environment.get("EMCUE_DATA")));
    }
    if (environment.containsKey("XDG_STATE_HOME")) {
      return Optional.of(Path.of(environment.get("XDG_STATE_HOME"), "emcue"));
    }
    Optional<Path> personal =
        Optional.ofNullable(environment.get("HOME"))
            .map(home -> Path.of(home, ".local/state/emcue"));
    return personal.filter(DataFolder::canHave).or(() -> spare(environment)).or(() -> personal);
  }

  private static boolean canHave(Path folder) {
    Path nearest = folder.toAbsolutePath();
    while (Files.notExists(nearest) && nearest.getParent() != null) {
      nearest = nearest.getParent();
    }
    return Files.exists(folder) || (Files.isDirectory(nearest) && Files.isWritable(nearest));
  }

  /** A server makes this folder for a user who has no home to write in. */
  private static Optional<Path> spare(Map<String, String> environment) {
    int uid;
    try {
      // The JDK's own call for this fails for a user with no name, as in many containers.
      uid = (int) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    } catch (IOException | UnsupportedOperationException e) {
      return Optional.empty();
    }
    String temporary = environment.get("TMPDIR");
    return (temporary == null ? Stream.of("/var/tmp", "/tmp") : Stream.of(temporary))
        .map(parent -> Path.of(parent, "emcue-" + Integer.toUnsignedString(uid)))
        .filter(folder -> isOnlyOurs(folder, uid))
        .findFirst();
  }

  /**
   * Guards a name that anybody could have taken first, to put a queue manager in the place of ours.
   */
  private static boolean isOnlyOurs(Path folder, int uid) {
    try {
      var about = Files.readAttributes(folder, "unix:isDirectory,uid,mode", NOFOLLOW_LINKS);
      return (boolean) about.get("isDirectory")
          && (int) about.get("uid") == uid
          && ((int) about.get("mode") & WRITABLE_BY_OTHERS) == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
