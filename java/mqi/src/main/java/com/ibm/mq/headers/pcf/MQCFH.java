package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.DamagedException;
import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The header of a PCF message. */
public class MQCFH extends PCFHeader {
  public static final int SIZE = CMQCFC.MQCFH_STRUC_LENGTH;
  public static final int strucLength = SIZE;

  public int type = CMQCFC.MQCFT_COMMAND;
  public int version = CMQCFC.MQCFH_VERSION_1;
  public int command = CMQCFC.MQCMD_NONE;
  public int msgSeqNumber = 1;
  public int control = CMQCFC.MQCFC_LAST;
  public int compCode;
  public int reason;
  public int parameterCount;

  public MQCFH() {}

  public MQCFH(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFH(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  public MQCFH(int command, int parameterCount) {
    this.command = command;
    this.parameterCount = parameterCount;
  }

  public static int write(Object message, int command, int parameterCount) throws IOException {
    return new MQCFH(command, parameterCount).writeTo(message);
  }

  public static int write(Object message, int command, int parameterCount, int type, int version)
      throws IOException {
    MQCFH header = new MQCFH(command, parameterCount);
    header.type = type;
    header.version = version;
    return header.writeTo(message);
  }

  public int getStrucLength() {
    return SIZE;
  }

  public int getType() {
    return type;
  }

  public void setType(int value) {
    type = value;
  }

  public int getVersion() {
    return version;
  }

  public void setVersion(int value) {
    version = value;
  }

  public int getCommand() {
    return command;
  }

  public void setCommand(int value) {
    command = value;
  }

  public int getMsgSeqNumber() {
    return msgSeqNumber;
  }

  public void setMsgSeqNumber(int value) {
    msgSeqNumber = value;
  }

  public int getControl() {
    return control;
  }

  public void setControl(int value) {
    control = value;
  }

  public int getCompCode() {
    return compCode;
  }

  public void setCompCode(int value) {
    compCode = value;
  }

  public int getReason() {
    return reason;
  }

  public void setReason(int value) {
    reason = value;
  }

  public int getParameterCount() {
    return parameterCount;
  }

  public void setParameterCount(int value) {
    parameterCount = value;
  }

  @Override
  protected void decode(Input in) throws IOException {
    ByteBuffer fields = in.buffer(SIZE);
    type = fields.getInt();
    if (fields.getInt() != SIZE) {
      throw new DamagedException(
          CMQCFC.MQRCCF_CFH_LENGTH_ERROR,
          "the data is not PCF, or is not in the encoding " + encoding());
    }
    version = fields.getInt();
    command = fields.getInt();
    msgSeqNumber = fields.getInt();
    control = fields.getInt();
    compCode = fields.getInt();
    reason = fields.getInt();
    parameterCount = fields.getInt();
    if (parameterCount < 0) {
      throw new DamagedException(CMQCFC.MQRCCF_CFH_PARM_COUNT_ERROR, "ParameterCount is negative");
    }
  }

  @Override
  protected void encode(Output out) {
    out.int32(
        type, SIZE, version, command, msgSeqNumber, control, compCode, reason, parameterCount);
  }
}
