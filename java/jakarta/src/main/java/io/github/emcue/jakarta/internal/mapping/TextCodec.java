package io.github.emcue.jakarta.internal.mapping;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.msg.client.jakarta.jms.JmsConstants;
import io.github.emcue.internal.format.Ccsid;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.message.Conversions;
import jakarta.jms.JMSException;
import java.io.UnsupportedEncodingException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import java.util.Map;

/** A body's character set, with what to do about characters that it lacks and malformed data. */
record TextCodec(int ccsid, Charset charset, CodingErrorAction action, byte replacement) {
  private static final String ACTION = "com.ibm.mq.cfg.jmqi.UnmappableCharacterAction";
  private static final String REPLACEMENT = "com.ibm.mq.cfg.jmqi.UnmappableCharacterReplacement";
  private static final String DEFAULT_ACTION = "REPORT";
  private static final byte DEFAULT_REPLACEMENT = '?';

  /** The message's properties come first, then the destination's, and then the JVM's. */
  static TextCodec of(
      int ccsid, int encoding, Map<String, Object> properties, MQDestination destination)
      throws JMSException {
    Object action = properties.get(JmsConstants.JMS_IBM_UNMAPPABLE_ACTION);
    if (action == null) {
      String given = destination.getUnmappableAction();
      action = given.equals(DEFAULT_ACTION) ? System.getProperty(ACTION, given) : given;
    }
    Object replacement = properties.get(JmsConstants.JMS_IBM_UNMAPPABLE_REPLACEMENT);
    if (replacement == null) {
      int given = destination.getUnmappableReplacement();
      replacement = given == DEFAULT_REPLACEMENT ? Integer.getInteger(REPLACEMENT, given) : given;
    }
    try {
      return new TextCodec(
          ccsid,
          Ccsid.charset(ccsid, encoding),
          action(action.toString()),
          (byte) IbmProperties.toInt(JmsConstants.JMS_IBM_UNMAPPABLE_REPLACEMENT, replacement));
    } catch (UnsupportedEncodingException e) {
      throw Problem.UNKNOWN_CHARACTER_SET.exception(e.getMessage() + ".", e);
    }
  }

  private static CodingErrorAction action(String name) throws JMSException {
    return switch (name.strip().toUpperCase(Locale.ROOT)) {
      case "REPORT" -> CodingErrorAction.REPORT;
      case "REPLACE" -> CodingErrorAction.REPLACE;
      case "IGNORE" -> CodingErrorAction.IGNORE;
      default ->
          throw Problem.BAD_VALUE.notAllowed(
              JmsConstants.JMS_IBM_UNMAPPABLE_ACTION, name, "REPORT, REPLACE or IGNORE");
    };
  }

  /** Returns what JMS_IBM_Character_Set says for a CCSID: a name if there is one. */
  static String name(int ccsid) {
    try {
      // The byte order is in JMS_IBM_Encoding.
      return Ccsid.isUtf16(ccsid) ? "UTF-16" : Ccsid.charset(ccsid, 0).name();
    } catch (UnsupportedEncodingException e) {
      return Integer.toString(ccsid);
    }
  }

  /** Returns the CCSID that a value of JMS_IBM_Character_Set gives. */
  static int ccsid(Object characterSet) throws JMSException {
    try {
      return Ccsid.of(Conversions.toText(characterSet));
    } catch (UnsupportedEncodingException e) {
      throw Problem.UNKNOWN_CHARACTER_SET.exception(
          "In JMS_IBM_Character_Set, " + e.getMessage() + ".", e);
    }
  }

  byte[] encode(String text) throws JMSException {
    CharsetEncoder encoder =
        charset.newEncoder().onMalformedInput(action).onUnmappableCharacter(action);
    byte[] bytes = {replacement};
    // One byte is no character in UTF-16, which keeps its own replacement.
    if (action == CodingErrorAction.REPLACE && encoder.isLegalReplacement(bytes)) {
      encoder.replaceWith(bytes);
    }
    // The JDK's quick path needs an array.
    CharBuffer in = CharBuffer.wrap(text.toCharArray());
    try {
      ByteBuffer out = encoder.encode(in);
      byte[] encoded = new byte[out.remaining()];
      out.get(encoded);
      return encoded;
    } catch (CharacterCodingException e) {
      throw Problem.UNMAPPABLE.exception(
          String.format(
              Locale.ROOT,
              "CCSID %d (%s) has no code for U+%04X, at index %d of the text.",
              ccsid,
              charset.name(),
              text.codePointAt(in.position()),
              in.position()),
          e);
    }
  }

  String decode(byte[] data) throws JMSException {
    ByteBuffer in = ByteBuffer.wrap(data);
    try {
      return charset
          .newDecoder()
          .onMalformedInput(action)
          .onUnmappableCharacter(action)
          .decode(in)
          .toString();
    } catch (CharacterCodingException e) {
      throw Problem.UNMAPPABLE.exception(
          "The body is not text in CCSID "
              + ccsid
              + " ("
              + charset.name()
              + ") at byte "
              + in.position()
              + ".",
          e);
    }
  }
}
