package io.github.emcue.internal.format;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FormatTest {
  private static final int S390 = 785;

  private static String encoded(String text, int ccsid, int encoding) throws Exception {
    return HexFormat.of().formatHex(text.getBytes(Ccsid.charset(ccsid, encoding)));
  }

  private static String decoded(String hex, int ccsid, int encoding) throws Exception {
    return new String(HexFormat.of().parseHex(hex), Ccsid.charset(ccsid, encoding));
  }

  @Test
  void ebcdicHasTheQueueManagersLineEndsAndSubstitute() throws Exception {
    assertEquals("c1253f3f", encoded("A\n\u20ac\ud83d\ude00", 37, 273));
    assertEquals("A\n\n", decoded("c11525", 37, 273));
  }

  @Test
  void utf16FollowsTheEncodingUnlessAMarkSaysOtherwise() throws Exception {
    assertEquals("0041", encoded("A", 1200, 273));
    assertEquals("4100", encoded("A", 1200, 546));
    assertEquals("A", decoded("4100", 1200, 546));
    assertEquals("A", decoded("fffe4100", 1200, 273));
    assertEquals("A", decoded("feff0041", 13488, 546));
  }

  @Test
  void everyPagesNameLeadsBackToIt() throws Exception {
    for (String row : Pages.ROWS) {
      int ccsid = Integer.parseInt(row.split("[ \t]", 2)[0]);
      Charset page = Ccsid.charset(ccsid, 273);
      assertEquals(ccsid, Ccsid.of(page.name()), page.name());
    }
  }

  @Test
  void namesAndNumbersGiveCcsids() throws Exception {
    for (var set :
        Map.of(
                "utf8",
                1208,
                " 819",
                819,
                "ISO8859_1",
                819,
                "Cp1252",
                1252,
                "IBM-1047",
                1047,
                "SJIS",
                943,
                "GB18030",
                1392,
                "x-IBM930",
                930)
            .entrySet()) {
      assertEquals(set.getValue(), Ccsid.of(set.getKey()), set.getKey());
    }
    assertThrows(UnsupportedEncodingException.class, () -> Ccsid.of("no such"));
    assertThrows(UnsupportedEncodingException.class, () -> Ccsid.charset(4242, 273));
    assertThrows(UnsupportedEncodingException.class, () -> Ccsid.charset(-7, 273));
  }

  @Test
  void system390FloatsAreHexadecimal() {
    assertEquals(0xC276A000, NumericEncoding.floatBits(-118.625f, S390));
    assertEquals(-118.625f, NumericEncoding.toFloat(0xC276A000, S390));
    assertEquals(0x4110000000000000L, NumericEncoding.doubleBits(1, S390));
    assertEquals(0, NumericEncoding.floatBits(0, S390));
    assertEquals(
        Math.PI, NumericEncoding.toDouble(NumericEncoding.doubleBits(Math.PI, S390), S390));
    assertThrows(ArithmeticException.class, () -> NumericEncoding.doubleBits(1e300, S390));
    assertThrows(ArithmeticException.class, () -> NumericEncoding.floatBits(Float.NaN, S390));
  }
}
