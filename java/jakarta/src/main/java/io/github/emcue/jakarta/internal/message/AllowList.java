package io.github.emcue.jakarta.internal.message;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.InvalidClassException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * The classes that an ObjectMessage may hold, as IBM's system properties give them. A file is read
 * once, and again only if the properties change.
 */
final class AllowList {
  private static final String PROPERTY = "com.ibm.mq.jms.allowlist";
  private static final String OLDER_PROPERTY = "com.ibm.mq.jms.whitelist";
  private static final String FILE_PREFIX = "file:";

  private static volatile AllowList last;

  private final String setting;
  private final boolean discovering;
  private final Set<String> entries = new HashSet<>();
  private final ReentrantLock lock = new ReentrantLock();

  private AllowList(String setting, boolean discovering) throws IOException {
    this.setting = setting;
    this.discovering = discovering;
    String list = setting;
    if (setting.startsWith(FILE_PREFIX)) {
      list = discovering && Files.notExists(file()) ? "" : Files.readString(file());
    } else if (discovering) {
      throw new IOException("to discover classes, set " + PROPERTY + " to file:PATH");
    }
    list.replace("\uFEFF", "")
        .lines()
        .flatMap(line -> Stream.of(line.split("#", 2)[0].split(",")))
        .forEach(entry -> entries.add(entry.strip()));
  }

  /** Returns the list in force, or null if there is none. */
  static AllowList current() throws IOException {
    String setting = property("");
    if (setting == null) {
      return null;
    }
    boolean discovering =
        Boolean.parseBoolean(property(".discover"))
            || "DISCOVER".equalsIgnoreCase(property(".mode"));
    AllowList list = last;
    if (list == null || !list.setting.equals(setting) || list.discovering != discovering) {
      list = new AllowList(setting, discovering);
      last = list;
    }
    return list;
  }

  private static String property(String suffix) {
    return System.getProperty(PROPERTY + suffix, System.getProperty(OLDER_PROPERTY + suffix));
  }

  private Path file() {
    return Path.of(setting.substring(FILE_PREFIX.length()).replaceFirst("^/+(?=[A-Za-z]:)", ""));
  }

  /** Refuses a class that is not listed, or while discovering adds it to the file. */
  void admit(Class<?> type) throws IOException {
    if (type.isArray()) {
      admit(type.getComponentType());
      return;
    }
    lock.lock();
    try {
      if (type.isPrimitive() || lists(type.getName())) {
        return;
      }
      if (!discovering) {
        // One such as Number is only ever part of a subclass, which must be listed.
        if (Modifier.isAbstract(type.getModifiers()) && !type.isInterface() && !type.isEnum()) {
          return;
        }
        throw new InvalidClassException(
            type.getName(), "the class is not in the allow-list " + PROPERTY + "=" + setting);
      }
      // The file's last line may have no end.
      String separator = Files.exists(file()) && Files.size(file()) > 0 ? "\n" : "";
      Files.writeString(file(), separator + type.getName(), CREATE, APPEND);
      entries.add(type.getName());
    } finally {
      lock.unlock();
    }
  }

  private boolean lists(String name) {
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      if (entries.contains(name.substring(0, dot + 1) + "*")) {
        return true;
      }
    }
    return entries.contains(name) || entries.contains("*");
  }
}
