package io.github.emcue.jakarta.internal.mapping;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JMSType of the form {@code mcd://domain/set/type?format=name}, which fills the whole mcd folder
 * for a message broker. A part that is left out is null.
 */
record TypeUri(String domain, String set, String type, String format) {
  private static final Pattern FORM =
      Pattern.compile("mcd://([^/?]++)(?:/([^/?]++)?(?:/([^?]++)?)?)?(?:\\?format=(.++))?");

  /** Returns a JMSType's parts. One of another form is only a type, in the body's own domain. */
  static TypeUri of(String jmsType, String bodyDomain) {
    Matcher uri = jmsType == null ? null : FORM.matcher(jmsType);
    return uri != null && uri.matches()
        ? new TypeUri(uri.group(1), uri.group(2), uri.group(3), uri.group(4))
        : new TypeUri(bodyDomain, null, jmsType, null);
  }

  String jmsType() {
    if (domain == null || (domain.startsWith("jms_") && set == null && format == null)) {
      return type;
    }
    String path = set == null && type == null ? "" : "/" + (set == null ? "" : set);
    return "mcd://"
        + domain
        + path
        + (type == null ? "" : "/" + type)
        + (format == null ? "" : "?format=" + format);
  }
}
