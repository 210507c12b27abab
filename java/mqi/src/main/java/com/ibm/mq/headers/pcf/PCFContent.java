package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.CMQCFC;
import java.util.Enumeration;

/** Something that holds PCF parameters. A getter finds the first that has the identifier. */
public interface PCFContent {
  void addParameter(PCFParameter parameter);

  Enumeration<PCFParameter> getParameters();

  int getParameterCount();

  default void addParameter(int parameter, int value) {
    addParameter(new MQCFIN(parameter, value));
  }

  default void addParameter(int parameter, int[] value) {
    addParameter(new MQCFIL(parameter, value));
  }

  default void addParameter(int parameter, long value) {
    addParameter(new MQCFIN64(parameter, value));
  }

  default void addParameter(int parameter, long[] value) {
    addParameter(new MQCFIL64(parameter, value));
  }

  default void addParameter(int parameter, String value) {
    addParameter(new MQCFST(parameter, value));
  }

  default void addParameter(int parameter, String[] value) {
    addParameter(new MQCFSL(parameter, value));
  }

  default void addParameter(int parameter, byte[] value) {
    addParameter(new MQCFBS(parameter, value));
  }

  default void addFilterParameter(int parameter, int operator, int value) {
    addParameter(new MQCFIF(parameter, operator, value));
  }

  default void addFilterParameter(int parameter, int operator, String value) {
    addParameter(new MQCFSF(parameter, operator, value));
  }

  default void addFilterParameter(int parameter, int operator, byte[] value) {
    addParameter(new MQCFBF(parameter, operator, value));
  }

  /** Returns a parameter, or null. */
  default PCFParameter getParameter(int parameter) {
    for (Enumeration<PCFParameter> all = getParameters(); all.hasMoreElements(); ) {
      PCFParameter next = all.nextElement();
      if (next.getParameter() == parameter) {
        return next;
      }
    }
    return null;
  }

  /** Returns a parameter's value, or null. */
  default Object getParameterValue(int parameter) {
    PCFParameter found = getParameter(parameter);
    return found == null ? null : found.getValue();
  }

  default int getIntParameterValue(int parameter) throws PCFException {
    return (int) required(parameter, MQCFIN.class, CMQCFC.MQRCCF_CFIN_PARM_ID_ERROR);
  }

  default int[] getIntListParameterValue(int parameter) throws PCFException {
    return (int[]) required(parameter, MQCFIL.class, CMQCFC.MQRCCF_CFIL_PARM_ID_ERROR);
  }

  default long getInt64ParameterValue(int parameter) throws PCFException {
    return (long) required(parameter, MQCFIN64.class, CMQCFC.MQRCCF_CFIN_PARM_ID_ERROR);
  }

  default long[] getInt64ListParameterValue(int parameter) throws PCFException {
    return (long[]) required(parameter, MQCFIL64.class, CMQCFC.MQRCCF_CFIL_PARM_ID_ERROR);
  }

  default String getStringParameterValue(int parameter) throws PCFException {
    return (String) required(parameter, MQCFST.class, CMQCFC.MQRCCF_CFST_PARM_ID_ERROR);
  }

  default String[] getStringListParameterValue(int parameter) throws PCFException {
    return (String[]) required(parameter, MQCFSL.class, CMQCFC.MQRCCF_CFSL_PARM_ID_ERROR);
  }

  default byte[] getBytesParameterValue(int parameter) throws PCFException {
    return (byte[]) required(parameter, MQCFBS.class, CMQCFC.MQRCCF_CFBS_PARM_ID_ERROR);
  }

  private Object required(int parameter, Class<? extends PCFParameter> type, int reason)
      throws PCFException {
    PCFParameter found = getParameter(parameter);
    if (!type.isInstance(found)) {
      throw new PCFException(
          CMQC.MQCC_FAILED,
          reason,
          this,
          "there is no " + type.getSimpleName() + " for the parameter " + parameter);
    }
    return found.getValue();
  }
}
