package io.github.emcue.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Base64;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** Reads the text at a URL of any scheme that the JVM has, within limits of size and time. */
public final class Download {
  private Download() {}

  /** The factory is for https, and may be null. */
  static String text(URL url, int limit, Duration timeout, SSLSocketFactory factory)
      throws IOException {
    long began = System.nanoTime();
    URLConnection connection = url.openConnection();
    int millis = (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
    connection.setConnectTimeout(millis);
    connection.setReadTimeout(millis);
    connection.setUseCaches(false);
    if (factory != null && connection instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(factory);
    }
    if (connection instanceof HttpURLConnection http) {
      request(http, url.getUserInfo());
    }
    try (InputStream in =
        new FilterInputStream(connection.getInputStream()) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            if (System.nanoTime() - began > timeout.toNanos()) {
              throw new IOException("it took longer than " + timeout.toSeconds() + " s");
            }
            return super.read(bytes, offset, length);
          }
        }) {
      return TextFile.read(in, limit);
    }
  }

  private static void request(HttpURLConnection http, String userInfo) throws IOException {
    if (userInfo != null) {
      String credentials;
      try {
        credentials = URLDecoder.decode(userInfo.replace("+", "%2B"), UTF_8);
      } catch (IllegalArgumentException e) {
        // Its message would quote a part of the password.
        throw new IOException("write each % in the URL's user or password as %25");
      }
      http.setRequestProperty(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    int status = http.getResponseCode();
    if (status != HttpURLConnection.HTTP_OK) {
      http.disconnect();
      throw new IOException("the server answered with HTTP status " + status);
    }
  }

  /** Returns a URL without its user, password and query, any of which may be secret. */
  public static String show(URL url) {
    return url.toString().replaceFirst("//.*@", "//").replaceFirst("\\?.*", "");
  }
}
