package io.github.emcue.internal.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.link.ConnectException;
import java.math.BigInteger;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the names of addresses, peers and servers. */
class NamesTest {
  private static final X500Principal SUBJECT =
      new X500Principal(
          "EMAILADDRESS=mq@example.com, CN=kit*, OU=Small, OU=Large, O=\"Acmé, Inc\", ST=Kent, C=GB");

  @Test
  void aListHasNamesAndAddressesOfBothVersions() {
    assertEquals(
        "[a(1414), 10.0.0.2(1), ::1(1415), fe80::1%eth0(1414), ::ffff:10.0.0.1(2)]",
        Address.parseRemote(" a , 10.0.0.2 ( 1 ),[::1](1415),fe80::1%eth0,::ffff:10.0.0.1(2), ")
            .toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a:1414",
        "a(1414",
        "a(65536)",
        "a(1,2)",
        "(1414)",
        "a b",
        "a,,b",
        "a(-1)",
        "tcp://a"
      })
  void aMalformedAddressIsRefused(String list) {
    assertThrows(IllegalArgumentException.class, () -> Address.parseRemote(list));
  }

  @Test
  void aListHasALimit() {
    assertEquals(100, Address.parseRemote("a,".repeat(100)).size());
    assertThrows(IllegalArgumentException.class, () -> Address.parseRemote("a,".repeat(101)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                              | true
          CN=KIT\\*                      | true
          CN=kit                         | false
          CN=*it*; C=gb                  | true
          CN=\u212Ait*                   | false
          OU=Large, OU=Small             | true
          OU=Small                       | false
          OU=*, OU=*, OU=*, T=*          | true
          O="Acmé, Inc" , SP=Kent        | true
          O=Acmé\\, Inc                  | true
          O=Acm., Inc\\;                 | malformed
          O=Acm.*                        | false
          E=*@example.com                | true
          SERIALNUMBER=01:ab             | true
          SERIALNUMBER=01:AC             | false
          cn=kit                         | malformed
          CN=k*t                         | malformed
          CN=a,CN=b                      | malformed
          CN=                            | malformed
          CN="kit                        | malformed
          CN="kit"s                      | malformed
          """)
  void aPeerNameMatchesByIbmsRules(String pattern, String outcome) throws Exception {
    if (outcome.equals("malformed")) {
      var refusal = assertThrows(ConnectException.class, () -> new PeerName(pattern));
      assertEquals(CMQC.MQRC_SSL_PEER_NAME_ERROR, refusal.result().reason());
    } else {
      boolean matches = new PeerName(pattern).matches(SUBJECT, BigInteger.valueOf(0x1AB));
      assertEquals(outcome, String.valueOf(matches));
    }
  }

  @ParameterizedTest
  @CsvSource({"APP.1, app2e-1.chl.mq.ibm.com", "Ab, a62-.chl.mq.ibm.com"})
  void aChannelHasAServerName(String channel, String name) {
    assertEquals(name, new String(Tls.serverName(channel).getEncoded(), US_ASCII));
  }
}
