package io.github.emcue.junit;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Chooses calls, and says what happens to them. It needs a reason, a delay or a break. A fault
 * never changes: each method returns a new one.
 *
 * <pre>{@code
 * qm.inject(Fault.on("MQPUT").queue("ORDERS").reason(CMQC.MQRC_Q_FULL).count(3));
 * }</pre>
 */
public final class Fault {
  /** The flags of {@code emcue fault add}, by what each one decides. */
  private final Map<String, String> flags;

  private Fault(Map<String, String> flags) {
    this.flags = flags;
  }

  /** Chooses the next call of a verb, such as MQPUT, which covers MQPUT1 too, or MQCMIT, or ANY. */
  public static Fault on(String verb) {
    return new Fault(Map.of()).with("verb", verb);
  }

  /** Chooses calls on that queue, or on a name that leads to it. It may hold * and ?. */
  public Fault queue(String name) {
    return with("queue", name);
  }

  /** Chooses calls on that topic string. It may hold + and #. */
  public Fault topic(String topicString) {
    return with("topic", topicString);
  }

  /** Chooses connections by their application name. It may hold * and ?. */
  public Fault program(String name) {
    return with("program", name);
  }

  /** Lets that many of the calls go through first. */
  public Fault skip(int calls) {
    return with("skip", calls);
  }

  /** Hits that many calls, and not just one. */
  public Fault count(int calls) {
    return with("count", calls);
  }

  /** Hits every call until the fault is cleared. */
  public Fault always() {
    return withFlag("count", "--always");
  }

  /** Makes the call wait, before anything else happens to it. */
  public Fault delay(Duration delay) {
    return with("delay", goDuration(delay));
  }

  /** Makes the call fail and have no effect. MQRC_BACKED_OUT also backs out the unit of work. */
  public Fault reason(int reasonCode) {
    return with("reason", reasonCode);
  }

  /** Ends the connection before the call runs, so a commit is backed out. */
  public Fault breakBefore() {
    return with("break", "before");
  }

  /** Lets the call run and loses its answer, so a commit has committed. */
  public Fault breakAfter() {
    return with("break", "after");
  }

  /** Returns the command that adds this fault. */
  @Override
  public String toString() {
    return "emcue " + String.join(" ", arguments());
  }

  List<String> arguments() {
    List<String> arguments = new ArrayList<>(List.of("fault", "add"));
    arguments.addAll(flags.values());
    return arguments;
  }

  /** Returns a duration as emcue's commands take it. They refuse one that is out of range. */
  static String goDuration(Duration duration) {
    return BigDecimal.valueOf(duration.getSeconds())
            .add(BigDecimal.valueOf(duration.getNano(), 9))
            .stripTrailingZeros()
            .toPlainString()
        + "s";
  }

  private Fault with(String name, Object value) {
    return withFlag(name, "--" + name + "=" + Objects.requireNonNull(value, name));
  }

  private Fault withFlag(String decides, String flag) {
    Map<String, String> changed = new LinkedHashMap<>(flags);
    changed.put(decides, flag);
    return new Fault(changed);
  }
}
