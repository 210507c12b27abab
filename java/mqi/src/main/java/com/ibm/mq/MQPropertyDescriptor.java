package com.ibm.mq;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.Property;

/** The attributes of a message property: an MQPD. */
public class MQPropertyDescriptor {
  public int version = CMQC.MQPD_VERSION_1;
  public int options = CMQC.MQPD_NONE;
  public int support = CMQC.MQPD_SUPPORT_OPTIONAL;
  public int context = CMQC.MQPD_NO_CONTEXT;
  public int copyOptions = CMQC.MQCOPY_DEFAULT;

  public MQPropertyDescriptor() {}

  final void toWire(Property property) throws MQException {
    if (version != CMQC.MQPD_VERSION_1 || options != CMQC.MQPD_NONE) {
      String why = "an MQPropertyDescriptor has version 1 and no options";
      throw MQExceptions.failure(CMQC.MQRC_PD_ERROR, why, this);
    }
    property.support = support;
    property.context = context;
    property.copyOptions = copyOptions;
  }

  final void fromWire(Property property) {
    support = property.support;
    context = property.context;
    copyOptions = property.copyOptions;
  }
}
