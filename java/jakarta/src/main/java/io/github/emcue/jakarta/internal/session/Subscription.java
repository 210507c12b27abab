package io.github.emcue.jakarta.internal.session;

/**
 * How a consumer subscribes to its topic.
 *
 * @param name is null for a subscription that is neither durable nor shared
 */
public record Subscription(String name, boolean durable, boolean shared, boolean noLocal) {
  public static Subscription plain(boolean noLocal) {
    return new Subscription(null, false, false, noLocal);
  }

  public static Subscription durable(String name, boolean noLocal) {
    return new Subscription(name, true, false, noLocal);
  }

  public static Subscription shared(String name) {
    return new Subscription(name, false, true, false);
  }

  public static Subscription sharedDurable(String name) {
    return new Subscription(name, true, true, false);
  }
}
