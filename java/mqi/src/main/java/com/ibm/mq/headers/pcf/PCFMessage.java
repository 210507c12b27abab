package com.ibm.mq.headers.pcf;

import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.MQDataException;
import com.ibm.mq.headers.internal.Input;
import com.ibm.mq.headers.internal.Output;
import com.ibm.mq.headers.internal.Representation;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** A PCF request, response or event: an MQCFH and its parameters. */
public class PCFMessage extends PCFHeader implements PCFContent {
  private final List<PCFParameter> members = new ArrayList<>();
  private MQCFH header = new MQCFH();

  public PCFMessage(int command) {
    initialize(command);
  }

  public PCFMessage(int type, int command, int msgSeqNumber, boolean last) {
    initialize(type, command, msgSeqNumber, last);
  }

  public PCFMessage(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public PCFMessage(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  /** Starts again as a request with no parameters. */
  public void initialize(int command) {
    initialize(CMQCFC.MQCFT_COMMAND, command, 1, true);
  }

  public void initialize(int type, int command, int msgSeqNumber, boolean last) {
    members.clear();
    header = new MQCFH(command, 0);
    header.type = type;
    header.version = type == CMQCFC.MQCFT_COMMAND_XR ? CMQCFC.MQCFH_VERSION_3 : header.version;
    header.msgSeqNumber = msgSeqNumber;
    header.control = last ? CMQCFC.MQCFC_LAST : CMQCFC.MQCFC_NOT_LAST;
  }

  @Override
  public void addParameter(PCFParameter member) {
    members.add(member);
    header.parameterCount = members.size();
    header.version = Math.max(header.version, member.getHeaderVersion());
  }

  @Override
  public Enumeration<PCFParameter> getParameters() {
    return Collections.enumeration(members);
  }

  @Override
  public int getParameterCount() {
    return members.size();
  }

  public MQCFH getHeader() {
    return header;
  }

  public int getType() {
    return header.type;
  }

  public int getVersion() {
    return header.version;
  }

  public int getCommand() {
    return header.command;
  }

  public int getMsgSeqNumber() {
    return header.msgSeqNumber;
  }

  public int getControl() {
    return header.control;
  }

  public int getCompCode() {
    return header.compCode;
  }

  public int getReason() {
    return header.reason;
  }

  @Override
  public List<Field> fields() {
    return header.fields();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(super.toString());
    members.forEach(member -> text.append("\n\t").append(member));
    return text.toString();
  }

  @Override
  protected void decode(Input in) throws IOException {
    members.clear();
    decodePart(header, in);
    while (members.size() < header.parameterCount) {
      members.add(PCFParameter.next(in, 0));
    }
  }

  @Override
  protected void encode(Output out) throws IOException {
    encodePart(header, out);
    for (PCFParameter member : members) {
      encodePart(member, out);
    }
  }
}
