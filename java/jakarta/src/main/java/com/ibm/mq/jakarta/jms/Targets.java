package com.ibm.mq.jakarta.jms;

import io.github.emcue.jakarta.internal.destination.Destinations;
import io.github.emcue.jakarta.internal.error.Problem;
import io.github.emcue.jakarta.internal.session.SessionCore;
import io.github.emcue.jakarta.internal.session.Temporary;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;

/** Checks the destination that a program gives, and returns it as one of this package's. */
final class Targets {
  private Targets() {}

  static MQDestination of(Destination destination) throws JMSException {
    Temporary temporary = temporary(destination);
    if (temporary != null) {
      temporary.checkExists();
    }
    return Destinations.of(destination);
  }

  static MQDestination toConsume(SessionCore session, Destination destination) throws JMSException {
    Temporary temporary = temporary(destination);
    if (temporary != null) {
      temporary.checkOwner(session);
    }
    return of(destination);
  }

  static void delete(Destination destination) throws JMSException {
    Temporary temporary = temporary(destination);
    if (temporary == null) {
      throw Problem.BAD_DESTINATION.exception(
          "A serialized copy of " + destination + " cannot delete it.");
    }
    temporary.delete();
  }

  /** Returns null for a destination that is not temporary, or is a serialized copy of one. */
  private static Temporary temporary(Destination destination) {
    if (destination instanceof MQTemporaryQueue queue) {
      return queue.temporary;
    }
    return destination instanceof MQTemporaryTopic topic ? topic.temporary : null;
  }
}
