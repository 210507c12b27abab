package io.github.emcue.internal.connect;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and a port. A local address may lack either, and may have a range of ports. */
public record Address(String host, int port, int lastPort) {
  static final int MAX_LIST = 100;
  static final int MAX_PORT = 65535;
  private static final int DEFAULT_PORT = 1414;

  private static final Pattern ENTRY =
      Pattern.compile(
          "\\s*+([^\\s,()]*+)\\s*+(?:\\(\\s*+(\\d{1,9})\\s*+(?:,\\s*+(\\d{1,9})\\s*+)?\\))?\\s*+(?:,\\s*+|$)");

  /** A name or an IPv4 address, or else an IPv6 address, which has two colons at least. */
  private static final Pattern HOST =
      Pattern.compile(
          "[\\w.-]{0,255}|(?:\\p{XDigit}{0,4}:){2,8}[\\p{XDigit}.]{0,15}(?:%[\\w.-]+)?");

  /** Checks the parts of a local address. A port of 0 is not given. */
  static Address local(String written, int port, int lastPort) {
    String host = written.replaceFirst("^\\[(.*)]$", "$1");
    if (!HOST.matcher(host).matches()) {
      throw new IllegalArgumentException(
          "\"%s\" is not a host name or an IP address; a port goes in brackets, as in host(1414)"
              .formatted(written));
    }
    if (port < 0 || Math.max(port, lastPort) > MAX_PORT || (lastPort != 0 && lastPort < port)) {
      throw new IllegalArgumentException("ports must be from 1 to 65535, with the lower first");
    }
    return new Address(host, port, Math.max(port, lastPort));
  }

  /** Checks that this can be connected to, and gives it the default port if it has none. */
  Address asRemote() {
    if (host.isEmpty() || lastPort != port) {
      throw new IllegalArgumentException(
          "each address needs a host and at most one port, as in host(1414)");
    }
    return port == 0 ? new Address(host, DEFAULT_PORT, DEFAULT_PORT) : this;
  }

  /** Reads a list such as {@code host(1414), ::1, (2000,3000)}. */
  static List<Address> parse(String text) {
    List<Address> list = new ArrayList<>();
    Matcher next = ENTRY.matcher(text.strip());
    for (; next.regionStart() < next.regionEnd(); next.region(next.end(), next.regionEnd())) {
      if (!next.lookingAt() || list.size() == MAX_LIST) {
        throw new IllegalArgumentException(
            "\"%.200s\" is not a list of up to %d addresses, such as host(1414),other(1415)"
                .formatted(text, MAX_LIST));
      }
      list.add(local(next.group(1), number(next.group(2)), number(next.group(3))));
    }
    return list;
  }

  public static List<Address> parseRemote(String text) {
    return parse(text).stream().map(Address::asRemote).toList();
  }

  private static int number(String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  @Override
  public String toString() {
    return host + "(" + port + ")";
  }
}
