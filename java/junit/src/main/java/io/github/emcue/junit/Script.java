package io.github.emcue.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A set-up script, which emcue reads from a file and decodes as it does any other. */
interface Script {
  /** Returns the script's file or folder. One that has none is written in the empty folder. */
  Path file(Path folder) throws IOException;

  static Script text(String text) {
    byte[] bytes = encode(text);
    return folder -> Files.write(folder.resolve("text.mqsc"), bytes);
  }

  static Script path(Path path) {
    Path absolute = path.toAbsolutePath();
    return folder -> absolute;
  }

  static Script resource(String name) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    String fromRoot = name.startsWith("/") ? name.substring(1) : name;
    return folder -> {
      try (InputStream in = loader.getResourceAsStream(fromRoot)) {
        if (in == null) {
          throw new IllegalArgumentException(
              "there is no resource \"%s\" on the class path; put it in src/test/resources"
                  .formatted(name));
        }
        return Files.write(folder.resolve(Path.of(fromRoot).getFileName()), in.readAllBytes());
      }
    };
  }

  /** The byte-order mark keeps MQCCSID and the locale from applying to the text. */
  static byte[] encode(String text) {
    return (text.startsWith("\uFEFF") ? text : "\uFEFF" + text).getBytes(UTF_8);
  }
}
