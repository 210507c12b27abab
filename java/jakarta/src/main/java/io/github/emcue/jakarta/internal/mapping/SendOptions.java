package io.github.emcue.jakarta.internal.mapping;

/**
 * What a producer asks of one send. Times are in milliseconds. The hint to disable the message id
 * has no effect, because every MQ message has one.
 */
public record SendOptions(
    int deliveryMode,
    int priority,
    long timeToLive,
    long deliveryDelay,
    boolean disableMessageID,
    boolean disableMessageTimestamp) {}
