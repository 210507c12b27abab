package io.github.emcue.junit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;

/**
 * The folder in which unpacked programs are kept between runs.
 *
 * <p>Only its owner can enter it, so nobody else can plant a program there. A program is named by
 * its SHA-256, and is renamed into place once it has been checked and synced. So one that is there
 * is whole, and two JVMs that unpack it together need no lock.
 */
final class Cache {
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private final Path folder;

  Cache(Path folder) {
    this.folder = folder;
  }

  /** A user in a container often has no home to write in, and then gets a temporary folder. */
  static Cache ofThisUser() {
    String chosen = System.getenv("XDG_CACHE_HOME");
    Path home = Path.of(System.getProperty("user.home"));
    if (chosen != null && Path.of(chosen).isAbsolute()) {
      return new Cache(Path.of(chosen, "emcue-junit"));
    }
    if (home.isAbsolute() && Files.isWritable(home)) {
      return new Cache(home.resolve(".cache/emcue-junit"));
    }
    String name = "emcue-junit-cache-" + thisUser().getName();
    return new Cache(Path.of(System.getProperty("java.io.tmpdir"), name).toAbsolutePath());
  }

  /** Returns the path of the program, which it unpacks unless an earlier run has. */
  Path unpack(URL program, URL sha256) {
    try (InputStream digestText = sha256.openStream()) {
      String digest = new String(digestText.readNBytes(64), US_ASCII);
      if (!digest.matches("[0-9a-f]{64}")) {
        throw damaged(sha256);
      }
      makePrivateFolder();
      Path file = folder.resolve("emcue-" + digest);
      if (!Files.isExecutable(file)
          || Files.size(file) != program.openConnection().getContentLengthLong()) {
        write(program, digest, file);
      }
      return file;
    } catch (IOException e) {
      throw new IllegalStateException(
          "cannot unpack emcue in %s (%s); set XDG_CACHE_HOME to a folder of your own"
              .formatted(folder, e),
          e);
    }
  }

  private void makePrivateFolder() throws IOException {
    Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    var found = Files.readAttributes(folder, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (!found.owner().equals(thisUser()) || !found.permissions().equals(PRIVATE)) {
      throw new IOException("it is not a folder that you alone can use");
    }
  }

  /** The property user.name will not do, because it is "?" for a user with no passwd entry. */
  private static UserPrincipal thisUser() {
    try {
      return Files.getOwner(Path.of("/proc/self"));
    } catch (IOException e) {
      throw new IllegalStateException("cannot tell who is running the test; mount /proc", e);
    }
  }

  private void write(URL program, String digest, Path file) throws IOException {
    Path part =
        Files.createTempFile(folder, "part-", "", PosixFilePermissions.asFileAttribute(PRIVATE));
    try {
      MessageDigest sum = MessageDigest.getInstance("SHA-256");
      try (var in = new DigestInputStream(program.openStream(), sum);
          var out = FileChannel.open(part, StandardOpenOption.WRITE)) {
        in.transferTo(Channels.newOutputStream(out));
        out.force(false);
      }
      if (!HexFormat.of().formatHex(sum.digest()).equals(digest)) {
        throw damaged(program);
      }
      Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    } finally {
      Files.deleteIfExists(part);
    }
  }

  private static IllegalStateException damaged(URL resource) {
    return new IllegalStateException(
        resource + " is damaged; delete that jar, and let your build fetch it again");
  }
}
