package io.github.emcue.jakarta.internal.error;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What each Detailed exception holds beyond a standard one. */
public record Detail(String explanation, String userAction, Map<String, String> inserts)
    implements Serializable {
  /** Takes the inserts as text. They may be null. */
  public static Detail of(String explanation, String userAction, Map<String, ?> inserts) {
    Map<String, String> texts = new LinkedHashMap<>();
    if (inserts != null) {
      inserts.forEach((key, value) -> texts.put(key, String.valueOf(value)));
    }
    return new Detail(explanation, userAction, Collections.unmodifiableMap(texts));
  }

  /** Returns the summary, followed by whatever it does not already say. */
  public String after(String summary) {
    StringBuilder text = new StringBuilder(summary);
    for (String line : Arrays.asList(explanation, userAction)) {
      if (line != null && !summary.contains(line)) {
        text.append(System.lineSeparator()).append(line);
      }
    }
    return text.toString();
  }
}
