package io.github.emcue.junit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  private final byte[] bytes = new byte[1 << 20];
  @TempDir private Path root;
  private Path folder;
  private URL program;
  private URL digest;

  @BeforeEach
  void makeAProgram() throws Exception {
    new Random(1).nextBytes(bytes);
    String sum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    folder = root.resolve("a/cache");
    program = Files.write(root.resolve("program"), bytes).toUri().toURL();
    digest = Files.writeString(root.resolve("digest"), sum + "\n").toUri().toURL();
  }

  @Test
  void aProgramIsUnpackedOnce() throws IOException {
    Object first = Files.getAttribute(unpack(), "fileKey");
    assertEquals(first, Files.getAttribute(unpack(), "fileKey"));
    assertTrue(Files.isExecutable(unpack()));
  }

  @Test
  void thoseWhoUnpackTogetherEachSeeAWholeProgram() throws Exception {
    Callable<byte[]> read = () -> Files.readAllBytes(unpack());
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<byte[]> seen : threads.invokeAll(Collections.nCopies(8, read))) {
      assertArrayEquals(bytes, seen.get());
    }
    threads.shutdown();
    assertEquals(List.of(unpack()), files());
  }

  @Test
  void aCopyThatWasCutShortIsReplaced() throws IOException {
    Files.write(unpack(), new byte[10]);
    assertArrayEquals(bytes, Files.readAllBytes(unpack()));
  }

  @Test
  void aDamagedJarLeavesNothing() throws IOException {
    Files.write(root.resolve("program"), new byte[10]);
    assertRefused("is damaged");
    Files.writeString(root.resolve("digest"), "../elsewhere");
    assertRefused("is damaged");
    assertEquals(List.of(), files());
  }

  @Test
  void aFolderThatOthersCanUseIsRefused() throws IOException {
    unpack();
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertRefused("you alone");
  }

  @Test
  void aLinkIsRefused() throws IOException {
    unpack();
    folder = Files.createSymbolicLink(root.resolve("link"), folder);
    assertRefused("you alone");
  }

  private Path unpack() {
    return new Cache(folder).unpack(program, digest);
  }

  private void assertRefused(String explanation) {
    String message = assertThrows(IllegalStateException.class, this::unpack).getMessage();
    assertTrue(message.contains(explanation), message);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
