package io.github.emcue.jakarta.internal.message;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** A message's body on its way to or from the mapping. Its contents are shared, not copied. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are never compared, and copying them is costly.
public sealed interface Body extends Serializable {
  /** Returns the name of the kind of message, as the MQRFH2's mcd.Msd has it. */
  String domain();

  /** That of a plain Message. */
  record None() implements Body {
    public static final String DOMAIN = "jms_none";

    @Override
    public String domain() {
      return DOMAIN;
    }
  }

  /** That of a TextMessage, whose text may be null. */
  record Text(String text) implements Body {
    public static final String DOMAIN = "jms_text";

    @Override
    public String domain() {
      return DOMAIN;
    }
  }

  /** That of a TextMessage whose data is not text in its CCSID. It can still be sent on. */
  record UnreadableText(byte[] data, int ccsid, int encoding, String why) implements Body {
    @Override
    public String domain() {
      return Text.DOMAIN;
    }
  }

  /** That of a BytesMessage that was received, and whose numbers are in an encoding. */
  record Bytes(byte[] data, int encoding) implements Body {
    public static final String DOMAIN = "jms_bytes";

    @Override
    public String domain() {
      return DOMAIN;
    }
  }

  /** That of a BytesMessage that the program wrote, whose numbers can take any encoding. */
  record WrittenBytes(BytesWriter writer) implements Body {
    @Override
    public String domain() {
      return Bytes.DOMAIN;
    }
  }

  /** That of a MapMessage. */
  record Entries(Map<String, Object> entries) implements Body {
    public static final String DOMAIN = "jms_map";

    @Override
    public String domain() {
      return DOMAIN;
    }
  }

  /** That of a StreamMessage. */
  record Items(List<Object> items) implements Body {
    public static final String DOMAIN = "jms_stream";

    @Override
    public String domain() {
      return DOMAIN;
    }
  }

  /** That of an ObjectMessage. A null object has no bytes. */
  record Serialized(byte[] data) implements Body {
    public static final String DOMAIN = "jms_object";

    @Override
    public String domain() {
      return DOMAIN;
    }
  }
}
