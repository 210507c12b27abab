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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** A group of parameters, which follow it in the message. */
public class MQCFGR extends PCFParameter implements PCFContent {
  public static final int type = CMQCFC.MQCFT_GROUP;

  private static final int MAX_DEPTH = 64;

  private final List<PCFParameter> members = new ArrayList<>();
  private int announced;

  public MQCFGR() {}

  public MQCFGR(DataInput message) throws MQDataException, IOException {
    load(message, Representation.of(message));
  }

  public MQCFGR(DataInput source, int encoding, int characterSet)
      throws MQDataException, IOException {
    load(source, new Representation(encoding, characterSet));
  }

  @Override
  public void addParameter(PCFParameter member) {
    members.add(member);
  }

  @Override
  public Enumeration<PCFParameter> getParameters() {
    return Collections.enumeration(members);
  }

  @Override
  public int getParameterCount() {
    return members.size();
  }

  @Override
  public int getType() {
    return type;
  }

  @Override
  public int getStrucLength() {
    return CMQCFC.MQCFGR_STRUC_LENGTH;
  }

  /** Returns the members, as an array. */
  @Override
  public Object getValue() {
    return members.toArray(new PCFParameter[0]);
  }

  @Override
  public void setValue(Object value) {
    members.clear();
    members.addAll(Arrays.asList((PCFParameter[]) value));
  }

  @Override
  void decodeValue(ByteBuffer fields, Representation representation) {
    announced = fields.getInt();
  }

  @Override
  void decodeMembers(Input in, int depth) throws IOException {
    if (announced < 0 || depth >= MAX_DEPTH) {
      throw new DamagedException(
          CMQCFC.MQRCCF_CFGR_PARM_ID_ERROR,
          "a group has a negative count, or lies more than " + MAX_DEPTH + " deep");
    }
    members.clear();
    while (members.size() < announced) {
      members.add(next(in, depth + 1));
    }
  }

  @Override
  void encodeValue(Output out) {
    out.int32(members.size());
  }

  @Override
  protected void encode(Output out) throws IOException {
    super.encode(out);
    for (PCFParameter member : members) {
      encodePart(member, out);
    }
  }
}
