package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_CERT_VAL_POLICY_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_JSSE_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SSL_INITIALIZATION_ERROR;
import static com.ibm.mq.constants.CMQC.MQRC_SSL_PEER_NAME_MISMATCH;
import static com.ibm.mq.constants.CMQC.MQRC_UNSUPPORTED_CIPHER_SUITE;
import static com.ibm.mq.constants.CMQC.MQ_CERT_VAL_POLICY_ANY;
import static com.ibm.mq.constants.CMQC.MQ_CERT_VAL_POLICY_NONE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.emcue.internal.link.ByteStream;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.link.SocketStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.StandardConstants;

/** The TLS of one channel, through JSSE. */
final class Tls {
  /** It only marks a server name as a channel's, and is never looked up. */
  private static final String CHANNEL_DOMAIN = ".chl.mq.ibm.com";

  private final CipherSpec spec;
  private final PeerName peer;
  private final SSLSocketFactory factory;

  /** It is null if the host's name is sent instead. */
  private final SNIServerName channelName;

  Tls(Channel channel, Settings settings, Configuration configuration) throws ConnectException {
    spec = CipherSpec.named(channel.cipher);
    peer = new PeerName(channel.peerName);
    if (settings.fipsRequired) {
      throw new ConnectException(
          MQRC_SSL_INITIALIZATION_ERROR,
          "FIPS is required, but emcue's cryptography is not FIPS-certified; turn that setting off");
    }
    int policy = settings.certificateValidationPolicy;
    if (policy < MQ_CERT_VAL_POLICY_ANY || policy > MQ_CERT_VAL_POLICY_NONE) {
      throw new ConnectException(
          MQRC_CERT_VAL_POLICY_ERROR,
          "the certificate validation policy is "
              + policy
              + "; use an MQ_CERT_VAL_POLICY constant");
    }
    boolean validate = policy != MQ_CERT_VAL_POLICY_NONE && configuration.validatesCertificates();
    factory = settings.socketFactory != null ? settings.socketFactory : KeyStores.factory(validate);
    channelName = configuration.sendsHostName() ? null : serverName(channel.name);
  }

  /** Encodes a channel's name as IBM does, so that routers set up for IBM MQ keep working. */
  static SNIServerName serverName(String channel) {
    StringBuilder label = new StringBuilder();
    for (int i = 0; i < channel.length(); i++) {
      char c = channel.charAt(i);
      boolean kept = (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
      label.append(kept ? String.valueOf(c) : Integer.toHexString(c) + "-");
    }
    String name = label.toString().toLowerCase(Locale.ROOT) + CHANNEL_DOMAIN;
    if (label.charAt(label.length() - 1) != '-') {
      return new SNIHostName(name);
    }
    // SNIHostName refuses a label that ends in a hyphen.
    return new SNIServerName(StandardConstants.SNI_HOST_NAME, name.getBytes(US_ASCII)) {};
  }

  ByteStream handshake(SocketStream socket, Address to) throws IOException, ConnectException {
    SSLSocket tls =
        (SSLSocket) factory.createSocket(new StreamSocket(socket), to.host(), to.port(), true);
    List<String> supported = List.of(tls.getSupportedCipherSuites());
    String[] suites = spec.suites().stream().filter(supported::contains).toArray(String[]::new);
    if (suites.length == 0) {
      throw new ConnectException(
          MQRC_UNSUPPORTED_CIPHER_SUITE,
          "this JVM lacks %s, or jdk.tls.disabledAlgorithms forbids it; choose another cipher suite"
              .formatted(spec.javaName()));
    }
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setCipherSuites(suites);
    parameters.setProtocols(spec.protocols().toArray(String[]::new));
    parameters.setApplicationProtocols(spec.announcement().toArray(String[]::new));
    if (channelName != null) {
      parameters.setServerNames(List.of(channelName));
    }
    tls.setSSLParameters(parameters);
    tls.startHandshake();
    X509Certificate theirs = (X509Certificate) tls.getSession().getPeerCertificates()[0];
    if (!peer.matches(theirs.getSubjectX500Principal(), theirs.getSerialNumber())) {
      throw new ConnectException(
          MQRC_SSL_PEER_NAME_MISMATCH,
          ("the queue manager's certificate \"%s\" does not match the peer name \"%s\"; check the"
                  + " address, or change the peer name")
              .formatted(theirs.getSubjectX500Principal(), peer));
    }
    return new Encrypted(tls.getInputStream(), tls.getOutputStream());
  }

  static ConnectException explain(SSLException e) {
    String advice =
        "check the cipher suite against the channel's SSLCIPH, and that the queue manager trusts"
            + " the client's certificate; its error log may say more";
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        advice =
            "the queue manager's certificate is not trusted, so check its dates, and add its"
                + " authority to javax.net.ssl.trustStore or to the socket factory's trust store";
      }
    }
    return new ConnectException(
        MQRC_JSSE_ERROR, "the TLS handshake failed (" + e.getMessage() + "); " + advice, e);
  }

  private record Encrypted(InputStream in, OutputStream out) implements ByteStream {
    @Override
    public boolean read(ByteBuffer into) throws IOException {
      int count = in.read(into.array(), into.arrayOffset() + into.position(), into.remaining());
      into.position(into.position() + Math.max(count, 0));
      return count >= 0;
    }

    @Override
    public void write(ByteBuffer from) throws IOException {
      out.write(from.array(), from.arrayOffset() + from.position(), from.remaining());
    }
  }
}
