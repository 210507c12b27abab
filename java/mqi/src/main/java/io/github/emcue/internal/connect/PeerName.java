package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_SSL_PEER_NAME_ERROR;
import static com.ibm.mq.constants.CMQC.MQ_SSL_PEER_NAME_LENGTH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.emcue.internal.link.ConnectException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;

/** An SSLPEER pattern, which a certificate's serial number and subject must match. */
final class PeerName {
  /** A part of a distinguished name. The one with no OID is the certificate's serial number. */
  record AttributeType(List<String> names, String oid, boolean repeats) {}

  /** A type, a value in quotes or else a bare one, and a separator. */
  private static final Pattern ATTRIBUTE =
      Pattern.compile(
          "([^=]*)= *+(?:\"((?:[^\"\\\\]|\\\\.)*+)\" *|(?!\")((?:[^,;\\\\]|\\\\.?)*+))(?:[,;] *|$)",
          Pattern.DOTALL);

  /** An escaped character, an escaped control character's code, or any one character. */
  private static final Pattern CHARACTER =
      Pattern.compile("\\\\([\\\\\"*,;])|\\\\((?i:[0189][0-9A-F]|7F))|.", Pattern.DOTALL);

  private final String text;
  private final Map<AttributeType, List<Pattern>> wanted = new HashMap<>();

  /** A blank pattern, or a lone asterisk, matches every certificate. */
  PeerName(String text) throws ConnectException {
    this.text = text;
    if (text.getBytes(UTF_8).length > MQ_SSL_PEER_NAME_LENGTH) {
      throw new ConnectException(
          MQRC_SSL_PEER_NAME_ERROR,
          "the peer name is longer than " + MQ_SSL_PEER_NAME_LENGTH + " bytes; shorten it");
    }
    Matcher next = ATTRIBUTE.matcher(text.equals("*") ? "" : text);
    for (; next.regionStart() < next.regionEnd(); next.region(next.end(), next.regionEnd())) {
      if (!next.lookingAt()) {
        throw malformed("write it like CN=name,O=\"Acme, Inc\", and close each double quote");
      }
      AttributeType type = typeNamed(next.group(1));
      List<Pattern> values = wanted.computeIfAbsent(type, unused -> new ArrayList<>());
      values.add(value(next.group(2) != null ? next.group(2) : next.group(3).stripTrailing()));
      if (values.size() > 1 && !type.repeats) {
        throw malformed(next.group(1) + " is there twice, and only OU and DC may be");
      }
    }
  }

  private AttributeType typeNamed(String name) throws ConnectException {
    for (AttributeType type : TlsTables.ATTRIBUTE_TYPES) {
      if (type.names.contains(name)) {
        return type;
      }
    }
    throw malformed(
        "\"" + name + "\" is not an attribute type; use one such as CN, OU or O, in upper case");
  }

  private Pattern value(String written) throws ConnectException {
    if (written.isEmpty()) {
      throw malformed("an attribute has no value; write * to match any");
    }
    StringBuilder regex = new StringBuilder();
    for (Matcher c = CHARACTER.matcher(written); c.find(); ) {
      if (c.group(2) != null) {
        regex.append("\\x").append(c.group(2));
      } else if (!c.group().equals("*")) {
        regex.append(Pattern.quote(c.group(1) != null ? c.group(1) : c.group()));
      } else if (c.start() == 0 || c.end() == written.length()) {
        regex.append(".*");
      } else {
        throw malformed("an asterisk is in the middle of a value; put it at either end");
      }
    }
    // Without UNICODE_CASE only A to Z fold, so the Kelvin sign cannot pass for a K.
    return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  private ConnectException malformed(String advice) {
    return new ConnectException(
        MQRC_SSL_PEER_NAME_ERROR, "the peer name \"" + text + "\" is not a pattern: " + advice);
  }

  boolean matches(X500Principal subject, BigInteger serialNumber) {
    for (var entry : wanted.entrySet()) {
      AttributeType type = entry.getKey();
      List<String> values =
          type.oid.isEmpty() ? List.of(show(serialNumber)) : values(subject, type);
      for (int i = 0; i < entry.getValue().size(); i++) {
        if (!entry.getValue().get(i).matcher(i < values.size() ? values.get(i) : "").matches()) {
          return false;
        }
      }
    }
    return true;
  }

  private static String show(BigInteger serialNumber) {
    String digits = serialNumber.abs().toString(16).toUpperCase(Locale.ROOT);
    return ("0".repeat(digits.length() % 2) + digits).replaceAll("(..)(?!$)", "$1:");
  }

  /** Returns a type's values in the certificate's order. */
  private static List<String> values(X500Principal subject, AttributeType type) {
    String keyword = "WANTED";
    List<String> values = new ArrayList<>();
    try {
      String name = subject.getName(X500Principal.RFC2253, Map.of(type.oid, keyword));
      for (Rdn rdn : new LdapName(name).getRdns()) {
        Attribute attribute = rdn.toAttributes().get(keyword);
        if (attribute != null) {
          Collections.list(attribute.getAll()).forEach(value -> values.add(value.toString()));
        }
      }
    } catch (NamingException e) {
      throw new IllegalStateException("the JDK cannot read a name that it wrote", e);
    }
    return values;
  }

  @Override
  public String toString() {
    return text;
  }
}
