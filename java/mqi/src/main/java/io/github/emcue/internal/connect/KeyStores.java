package io.github.emcue.internal.connect;

import static com.ibm.mq.constants.CMQC.MQRC_JSSE_ERROR;

import io.github.emcue.internal.link.ConnectException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * Makes socket factories from the javax.net.ssl properties. The JVM's default would do, but it
 * reads them only once, and passes over a trust store that is missing.
 */
final class KeyStores {
  /** What the properties that begin with a name say, and when that file last changed. */
  private record Store(
      String name, String path, String type, String provider, String password, long changed) {
    static Store of(String name) {
      String path = System.getProperty(name, "");
      return new Store(
          name,
          path,
          System.getProperty(name + "Type", KeyStore.getDefaultType()),
          System.getProperty(name + "Provider", ""),
          System.getProperty(name + "Password", ""),
          new File(path).lastModified());
    }

    KeyStore load() throws ConnectException {
      try (InputStream in = path.equals("NONE") ? null : new FileInputStream(path)) {
        KeyStore store =
            provider.isEmpty() ? KeyStore.getInstance(type) : KeyStore.getInstance(type, provider);
        store.load(in, password.isEmpty() ? null : password.toCharArray());
        return store;
      } catch (IOException | GeneralSecurityException e) {
        throw new ConnectException(
            MQRC_JSSE_ERROR,
            "%s cannot be read: %s; check it, %sPassword and %sType".formatted(this, e, name, name),
            e);
      }
    }

    @Override
    public String toString() {
      return name + " \"" + path + "\"";
    }
  }

  /** The last factory, since opening a store takes far longer than a handshake. */
  private record Made(List<Object> from, SSLSocketFactory factory) {}

  private static volatile Made last;

  private KeyStores() {}

  static SSLSocketFactory factory(boolean validate) throws ConnectException {
    Store keys = Store.of("javax.net.ssl.keyStore");
    Store trusted = Store.of("javax.net.ssl.trustStore");
    if (validate && keys.path.isEmpty() && trusted.path.isEmpty()) {
      return (SSLSocketFactory) SSLSocketFactory.getDefault();
    }
    List<Object> from = List.of(keys, trusted, validate);
    Made made = last;
    if (made == null || !made.from.equals(from)) {
      try {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
            keyManagers(keys),
            validate ? trustManagers(trusted) : new TrustManager[] {new TrustingAll()},
            null);
        made = new Made(from, context.getSocketFactory());
      } catch (GeneralSecurityException e) {
        throw new ConnectException(
            MQRC_JSSE_ERROR,
            "TLS cannot be set up from %s and %s: %s".formatted(keys, trusted, e),
            e);
      }
      last = made;
    }
    return made.factory;
  }

  private static KeyManager[] keyManagers(Store keys)
      throws ConnectException, GeneralSecurityException {
    if (keys.path.isEmpty()) {
      return new KeyManager[0];
    }
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(keys.load(), keys.password.toCharArray());
    return factory.getKeyManagers();
  }

  private static TrustManager[] trustManagers(Store trusted)
      throws ConnectException, GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    KeyStore store = trusted.path.isEmpty() ? null : trusted.load();
    if (store != null && store.size() == 0) {
      throw new ConnectException(
          MQRC_JSSE_ERROR,
          "%s shows no certificates; add one, or set %sPassword".formatted(trusted, trusted.name));
    }
    factory.init(store);
    return factory.getTrustManagers();
  }

  /** What a program asks for with MQ_CERT_VAL_POLICY_NONE. */
  private static final class TrustingAll implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
