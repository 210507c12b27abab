/**
 * Maps JMS messages onto MQ messages and back, as IBM's client does. {@link
 * io.github.emcue.jakarta.internal.mapping.Mapping} is the way in.
 *
 * <p>Whatever belongs in an MQRFH2 travels as a call's list of properties. The queue manager writes
 * and reads the folders, so no XML is made or parsed between two JMS programs.
 *
 * <p>Decoding never changes a reply, so a message that cannot be decoded can be moved whole. A
 * send's call shares nothing that the program can change afterwards.
 */
package io.github.emcue.jakarta.internal.mapping;
