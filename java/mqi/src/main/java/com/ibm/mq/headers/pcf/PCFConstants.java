package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.MQConstants;
import java.util.Objects;

/** Every constant, with look-ups for PCF. A value that has no name gives its number. */
public abstract class PCFConstants extends MQConstants {
  public PCFConstants() {}

  /** Returns a parameter's names, without those that only mark the ends of a range. */
  public static String lookupParameter(int parameter) {
    String filter = "MQ(IA|CA|BA|GA)(CF|CH|MO|MO64)?_(?!FIRST$|LAST$|LAST_USED$).*";
    return Objects.toString(lookup(parameter, filter), String.valueOf(parameter));
  }

  public static String lookupCommand(int command) {
    return Objects.toString(lookup(command, "MQCMD_.*"), String.valueOf(command));
  }
}
