package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQHO_NONE;

import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.mq.jakarta.jms.MQQueue;
import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;

/** The life of a temporary queue or topic, which belongs to one connection. */
public final class Temporary {
  /** The handle that made the queue, or MQHO_NONE for a topic. */
  final int handle;

  private final Family family;
  private final String name;
  private final boolean permanent;
  private volatile boolean deleted;

  Temporary(Family family, String name, int handle, boolean permanent) {
    this.family = family;
    this.name = name;
    this.handle = handle;
    this.permanent = permanent;
  }

  /** Returns the queue's name or the topic's string. */
  public String name() {
    return name;
  }

  /** Says whether this is a permanent dynamic queue, which can hold persistent messages. */
  public boolean isPermanent() {
    return permanent;
  }

  boolean is(MQDestination destination) {
    return (destination instanceof MQQueue) == (handle != MQHO_NONE)
        && Addressing.name(destination).equals(name);
  }

  public void delete() throws JMSException {
    family.delete(this);
    deleted = true;
  }

  public void checkExists() throws JMSException {
    if (deleted) {
      throw Problem.BAD_DESTINATION.exception(
          "The temporary destination " + name + " has been deleted.");
    }
  }

  public void checkOwner(SessionCore session) throws JMSException {
    if (!family.equals(session.family)) {
      throw Problem.BAD_DESTINATION.exception(
          "Only the connection that created " + name + " may consume from it.");
    }
  }
}
