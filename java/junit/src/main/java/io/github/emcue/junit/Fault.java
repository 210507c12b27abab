package io.github.emcue.junit;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Chooses calls, and says what happens to them. It needs a reason, a delay or a break. A fault
 * never changes: each method returns a new one.
 *
 * <pre>{@code
 * qm.inject(Fault.on("MQPUT").queue("ORDERS").reason(CMQC.MQRC_Q_FULL).count(3));
 * }</pre>
 */
public final class Fault {
  private final Map<String, Object> parameters;

  private Fault(Map<String, Object> parameters) {
    this.parameters = parameters;
  }

  /** Chooses the next call of a verb, such as MQPUT, which covers MQPUT1 too, or MQCMIT, or ANY. */
  public static Fault on(String verb) {
    return new Fault(Map.of()).with("VERB", Mqsc.quoted(verb));
  }

  /**
   * Chooses the next batch of a message channel, whose name may hold * and ?. It needs a delay, a
   * stop, or a break, which cuts the channel before or after the receiver's commit.
   */
  public static Fault onChannel(String name) {
    return new Fault(Map.of()).with("CHANNEL", Mqsc.quoted(name));
  }

  /** Chooses calls on that queue, or on a name that leads to it. It may hold * and ?. */
  public Fault queue(String name) {
    return with("QUEUE", Mqsc.quoted(name));
  }

  /** Chooses calls on that topic string. It may hold + and #. */
  public Fault topic(String topicString) {
    return with("TOPIC", Mqsc.quoted(topicString));
  }

  /** Chooses connections by their application name. It may hold * and ?. */
  public Fault program(String name) {
    return with("PROGRAM", Mqsc.quoted(name));
  }

  /** Lets that many of the calls go through first. */
  public Fault skip(int calls) {
    return with("SKIP", calls);
  }

  /** Hits that many calls, and not just one. */
  public Fault count(int calls) {
    return with("COUNT", calls);
  }

  /** Hits every call until the fault is cleared. */
  public Fault always() {
    return with("COUNT", "ALWAYS");
  }

  /** Makes the call wait, before anything else happens to it. */
  public Fault delay(Duration delay) {
    return with("DELAY", Mqsc.duration(delay));
  }

  /** Makes the call fail and have no effect. MQRC_BACKED_OUT also backs out the unit of work. */
  public Fault reason(int reasonCode) {
    return with("REASON", reasonCode);
  }

  /** Ends the connection before the call runs, so a commit is backed out. */
  public Fault breakBefore() {
    return with("BREAK", "BEFORE");
  }

  /** Lets the call run and loses its answer, so a commit has committed. */
  public Fault breakAfter() {
    return with("BREAK", "AFTER");
  }

  /** Stops the channel before the batch, until START CHANNEL. */
  public Fault stop() {
    return with("STOP", "YES");
  }

  /** Returns the MQSC command that adds this fault. */
  @Override
  public String toString() {
    StringBuilder command = new StringBuilder("EMCUE ADDFAULT");
    parameters.forEach((keyword, value) -> command.append(" " + keyword + "(" + value + ")"));
    return command.toString();
  }

  private Fault with(String keyword, Object value) {
    Map<String, Object> changed = new LinkedHashMap<>(parameters);
    changed.put(keyword, value);
    return new Fault(changed);
  }
}
