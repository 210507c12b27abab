package io.github.emcue.jakarta.internal.session;

import static com.ibm.mq.constants.CMQC.MQCO_DELETE_PURGE;
import static com.ibm.mq.constants.CMQC.MQHO_NONE;
import static com.ibm.mq.constants.CMQC.MQIA_DEFINITION_TYPE;
import static com.ibm.mq.constants.CMQC.MQOO_FAIL_IF_QUIESCING;
import static com.ibm.mq.constants.CMQC.MQOO_INQUIRE;
import static com.ibm.mq.constants.CMQC.MQQDT_TEMPORARY_DYNAMIC;

import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.jakarta.internal.error.Action;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Makes and deletes one connection's temporary destinations, on the connection's own link. */
final class Temporaries {
  private final Map<String, Temporary> queues = new ConcurrentHashMap<>();

  boolean has(String queue) {
    return queues.containsKey(queue);
  }

  Temporary createQueue(Family family, SharedLink link) throws JMSException {
    String model = family.tuning().temporaryModel();
    String prefix = family.tuning().temporaryQueuePrefix();
    OpenCall open = new OpenCall();
    open.od = Addressing.queue(model);
    if (prefix != null && !prefix.isBlank()) {
      open.od.dynamicQName = prefix;
    }
    // Not for input, which the default model would then deny to the sessions.
    open.options = MQOO_INQUIRE | (family.tuning().failsIfQuiescing() ? MQOO_FAIL_IF_QUIESCING : 0);
    Result result = link.call(open);
    if (result.failed()) {
      throw Action.OPEN_TEMPORARY.failed(model, result);
    }
    String name = open.od.objectName;
    Inquiry type = Inquiry.of(link, open.handle, MQIA_DEFINITION_TYPE);
    if (type.result().failed()) {
      link.close(open.handle, MQCO_DELETE_PURGE);
      throw Action.OPEN_TEMPORARY.failed(model, type.result());
    }
    boolean permanent = type.numbers().get(0) != MQQDT_TEMPORARY_DYNAMIC;
    Temporary queue = new Temporary(family, name, open.handle, permanent);
    queues.put(name, queue);
    return queue;
  }

  /** A topic is only a name, so nothing need be kept or deleted. */
  static Temporary createTopic(Family family) {
    String prefix = family.tuning().temporaryTopicPrefix();
    String middle = prefix == null || prefix.isEmpty() ? "" : prefix + "/";
    String id = UUID.randomUUID().toString().replace("-", "");
    return new Temporary(family, "TEMP/" + middle + id, MQHO_NONE, false);
  }

  void delete(SharedLink link, Temporary temporary) throws JMSException {
    if (temporary.equals(queues.get(temporary.name()))) {
      Result result = link.close(temporary.handle, MQCO_DELETE_PURGE);
      if (result.failed()) {
        throw Action.CLOSE.failed(temporary.name(), result);
      }
      queues.remove(temporary.name());
    }
  }

  /** Deletes the queues that would outlive the link. */
  void close(SharedLink link) {
    for (Temporary queue : queues.values()) {
      try {
        if (queue.isPermanent()) {
          delete(link, queue);
        }
      } catch (JMSException e) {
        Log.warn("The queue " + queue.name() + " outlives its connection.", e);
      }
    }
  }
}
