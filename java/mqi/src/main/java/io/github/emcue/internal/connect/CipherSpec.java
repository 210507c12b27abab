package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_UNSUPPORTED_CIPHER_SUITE;

import io.github.emcue.internal.link.ConnectException;
import java.util.List;

/** One value of SSLCIPH: its name in Java, what a handshake offers for it, and its ALPN names. */
record CipherSpec(
    String name,
    String javaName,
    List<String> protocols,
    List<String> suites,
    List<String> announcement) {

  /** Takes a CipherSpec's own name, or its cipher suite's in Oracle's spelling or IBM's. */
  static CipherSpec named(String name) throws ConnectException {
    String asOracle = name.replaceFirst("^SSL_", "TLS_");
    for (CipherSpec spec : TlsTables.CIPHER_SPECS) {
      if (spec.name.equals(name) || spec.javaName.equals(asOracle)) {
        return spec;
      }
    }
    throw new ConnectException(
        MQRC_UNSUPPORTED_CIPHER_SUITE,
        ("\"%s\" is not a cipher suite or a CipherSpec, or is a deprecated one; use"
                + " *TLS12ORHIGHER, or another name from docs/reference/java-connections.md")
            .formatted(name));
  }
}
