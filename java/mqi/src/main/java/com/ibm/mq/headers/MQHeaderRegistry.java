package com.ibm.mq.headers;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.pcf.MQCFH;
import com.ibm.mq.headers.pcf.MQEPH;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Says which class reads the header that each format announces. */
public class MQHeaderRegistry {
  private static final MQHeaderRegistry DEFAULT = new MQHeaderRegistry();

  private final Map<String, Class<? extends MQHeader>> classes = new ConcurrentHashMap<>();

  static {
    for (var header :
        List.of(
            new MQCIH(),
            new MQDH(),
            new MQDLH(),
            new MQEPH(),
            new MQIIH(),
            new MQMDE(),
            new MQRFH(),
            new MQRFH2(),
            new MQRMH(),
            new MQSAPH(),
            new MQTM(),
            new MQWIH(),
            new MQXQH())) {
      DEFAULT.register(header.format(), header.type(), header.getClass());
    }
    for (String format : List.of(CMQC.MQFMT_ADMIN, CMQC.MQFMT_EVENT, CMQC.MQFMT_PCF)) {
      DEFAULT.register(format, "MQCFH", MQCFH.class);
    }
  }

  private MQHeaderRegistry() {}

  public static MQHeaderRegistry getDefault() {
    return DEFAULT;
  }

  /** Adds a program's own header. Its class needs a public constructor with no arguments. */
  public void register(String format, String type, Class<? extends MQHeader> headerClass) {
    classes.put(format.strip(), headerClass);
  }

  public Collection<String> getFormats() {
    return List.copyOf(classes.keySet());
  }

  boolean knows(String format) {
    return format != null && classes.containsKey(format.strip());
  }

  MQHeader create(String format) {
    try {
      return classes.get(format.strip()).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot make the header for " + format, e);
    }
  }
}
