package io.github.emcue.jakarta.internal.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.emcue.internal.format.Ccsid;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ItemsTest {
  private static final String AWKWARD =
      "\0\t\n\r \u0085\u0001<>&'\";#a\u00e9\u20ac\ud83d\ude00\ud800\uffff\ufeff]";
  private final Random random = new Random(1);

  private String text() {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(8), 0, AWKWARD.length())
        .forEach(i -> text.append(AWKWARD.charAt(i)));
    return text.toString();
  }

  private List<Object> values() {
    return Arrays.asList(
        null,
        text(),
        random.nextBoolean(),
        (byte) random.nextInt(),
        (short) random.nextInt(),
        random.nextInt(),
        random.nextLong(),
        Float.intBitsToFloat(random.nextInt()),
        Double.longBitsToDouble(random.nextLong()),
        Float.NEGATIVE_INFINITY,
        (text() + " ").charAt(0),
        text().getBytes(UTF_8));
  }

  @Test
  void anyNameAndValueSurvivesAnyCharacterSet() throws Exception {
    for (int ccsid : new int[] {1208, 1200, 37, 367, 943}) {
      Charset charset = Ccsid.charset(ccsid, 273);
      for (int i = 0; i < 200; i++) {
        List<Object> values = values();
        Map<String, Object> map = new LinkedHashMap<>();
        values.forEach(value -> map.put(text() + map.size(), value));
        String stream =
            new String(new ItemWriter(charset).stream(values).getBytes(charset), charset);
        assertArrayEquals(values.toArray(), ItemReader.stream(stream).toArray(), stream);
        Map<String, Object> read =
            ItemReader.map(
                new String(new ItemWriter(charset).map(map, true).getBytes(charset), charset));
        assertArrayEquals(map.keySet().toArray(), read.keySet().toArray());
        assertArrayEquals(values.toArray(), read.values().toArray());
      }
    }
  }

  @Test
  void theCompatibleStyleNamesElements() throws JMSException {
    String map = new ItemWriter(UTF_8).map(Map.of("elt", 7), false);
    assertEquals("<map><elt dt='i4'>7</elt></map>", map);
    assertEquals(Map.of("elt", 7), ItemReader.map(map));
    assertThrows(
        MessageFormatException.class, () -> new ItemWriter(UTF_8).map(Map.of("a b", 7), false));
  }

  @Test
  void otherWritersLayoutsAreRead() throws JMSException {
    assertEquals(
        Map.of("a", "", "b", 7L, "c", "<x>A"),
        ItemReader.map(
            "\uFEFF<?xml version='1.0'?>\r\n<map>\n <elt name='a'/> <!-- c --><b dt = \"int\"> 7 </b >\n<elt name='c'><![CDATA[<x>]]>&#65;</elt></map>\n\0"));
  }

  @Test
  void damageIsRefused() {
    for (String body :
        List.of(
            "<!DOCTYPE map [<!ENTITY e 'x'>]><map><a>&e;</a></map>",
            "<map><a>&e;</a></map>",
            "<map><a>&#x110000;</a></map>",
            "<map><a><b>1</b></a></map>",
            "<map><a dt='i1'>128</a></map>",
            "<map><a dt='char'>ab</a></map>",
            "<map><a dt='bin.hex'>F</a></map>",
            "<map></map><map></map>",
            "<stream></stream>",
            "text")) {
      assertThrows(MessageFormatException.class, () -> ItemReader.map(body), body);
    }
  }

  @Test
  void noCutOrChangedBodyGivesAnUncheckedException() throws JMSException {
    String whole = new ItemWriter(UTF_8).stream(values());
    int refused = 0;
    for (int at = 1; at < whole.length(); at++) {
      String start = whole.substring(0, at);
      assertThrows(MessageFormatException.class, () -> ItemReader.stream(start), start);
      try {
        ItemReader.stream(start + text() + whole.substring(at + 1));
      } catch (MessageFormatException e) {
        refused++;
      }
    }
    assertTrue(refused > whole.length() / 2);
  }
}
