package io.github.emcue.internal.connect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Orders the channels of a queue manager group: those of weight 0, and then a weighted draw. */
final class ChannelOrder {
  private static final int MAX_DEMOTIONS = 10_000;

  /** It makes every connect in this process prefer the same channels. */
  private static final long PROCESS_SEED = ThreadLocalRandom.current().nextLong();

  /** It numbers the failures of preferred channels. */
  private static final Map<String, Long> DEMOTIONS = new HashMap<>();

  private static long failures;

  private ChannelOrder() {}

  static List<Channel> draw(List<Channel> channels) {
    boolean anew = channels.stream().anyMatch(channel -> channel.weight > 0 && !channel.preferred);
    return draw(channels, anew ? ThreadLocalRandom.current() : new Random(PROCESS_SEED));
  }

  /** Each channel's chance of coming next is in proportion to its weight. */
  static synchronized List<Channel> draw(List<Channel> channels, Random random) {
    Map<Channel, Double> arrival = new HashMap<>();
    for (Channel channel : channels) {
      arrival.put(channel, channel.weight == 0 ? -1 : random.nextExponential() / channel.weight);
    }
    List<Channel> order = new ArrayList<>(channels);
    order.sort(
        Comparator.comparing((Channel channel) -> DEMOTIONS.getOrDefault(key(channel), 0L))
            .thenComparing(arrival::get));
    return order;
  }

  /**
   * Moves a preferred channel that has failed to the end, so that connects stay with one that
   * works.
   */
  static synchronized void demote(Channel channel) {
    if (channel.weight > 0 && channel.preferred) {
      if (DEMOTIONS.size() == MAX_DEMOTIONS) {
        DEMOTIONS.clear();
      }
      DEMOTIONS.put(key(channel), ++failures);
    }
  }

  private static String key(Channel channel) {
    return channel.name + " " + channel.weight + " " + channel.preferred + " " + channel.addresses;
  }
}
