package com.ibm.mq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.mq.constants.CMQC;
import io.github.emcue.internal.mqi.DescriptorText;
import io.github.emcue.internal.mqi.MQExceptions;
import io.github.emcue.internal.protocol.CloseCall;
import io.github.emcue.internal.protocol.FixedText;
import io.github.emcue.internal.protocol.InquireCall;
import io.github.emcue.internal.protocol.OD;
import io.github.emcue.internal.protocol.OpenCall;
import io.github.emcue.internal.protocol.Protocol;
import io.github.emcue.internal.protocol.PutCall;
import io.github.emcue.internal.protocol.Result;
import io.github.emcue.internal.protocol.SetCall;
import java.util.Arrays;
import java.util.List;

/** An object that a connection has open. The public fields are older forms of the getters. */
public class MQManagedObject {
  public String alternateUserId = "";
  public int closeOptions = CMQC.MQCO_NONE;
  public MQQueueManager connectionReference;
  public volatile boolean isOpen;
  public String name = "";
  public int openOptions;

  /** The descriptor as the open left it. */
  OD resolved = new OD();

  private int handle = CMQC.MQHO_UNUSABLE_HOBJ;

  protected MQManagedObject() {}

  public boolean isOpen() {
    return isOpen;
  }

  /** Returns the object's name. For a model queue, it is that of the queue that the open made. */
  public String getName() throws MQException {
    return name;
  }

  public String getAlternateUserId() throws MQException {
    return alternateUserId;
  }

  public MQQueueManager getConnectionReference() throws MQException {
    return connectionReference;
  }

  public int getOpenOptions() throws MQException {
    return openOptions;
  }

  public int getCloseOptions() throws MQException {
    return closeOptions;
  }

  public void setCloseOptions(int closeOptions) throws MQException {
    this.closeOptions = closeOptions;
  }

  public String getResolvedQName() {
    return resolved.resolvedQName;
  }

  public String getResolvedObjectString() {
    return resolved.resObjectString;
  }

  public int getResolvedType() {
    return resolved.resolvedType;
  }

  public String getDescription() throws MQException {
    int selector = CMQC.MQCA_Q_DESC;
    if (this instanceof MQQueueManager) {
      selector = CMQC.MQCA_Q_MGR_DESC;
    } else if (this instanceof MQProcess) {
      selector = CMQC.MQCA_PROCESS_DESC;
    }
    return getAttributeString(selector, CMQC.MQ_Q_DESC_LENGTH);
  }

  /** Returns an attribute with its padding. */
  public String getAttributeString(int selector, int length) throws MQException {
    byte[] chars = new byte[length];
    inquire(new int[] {selector}, null, chars);
    return DescriptorText.padded(chars);
  }

  public void setAttributeString(int selector, String value, int length) throws MQException {
    set(new int[] {selector}, null, FixedText.field(value == null ? "" : value, length));
  }

  /** Is MQINQ. An array that no selector needs may be null. */
  public void inquire(int[] selectors, int[] intAttrs, byte[] charAttrs) throws MQException {
    InquireCall call = new InquireCall();
    call.handle = handle();
    call.selectors = selectorList(selectors);
    call.intRoom = intAttrs == null ? 0 : intAttrs.length;
    call.charRoom = charAttrs == null ? 0 : charAttrs.length;
    Result result = connection().attempt(call);
    if (!result.failed()) {
      for (int i = 0; i < Math.min(call.intRoom, call.ints.size()); i++) {
        intAttrs[i] = call.ints.get(i);
      }
      if (charAttrs != null) {
        System.arraycopy(call.chars, 0, charAttrs, 0, Math.min(call.charRoom, call.chars.length));
      }
    }
    check(result);
  }

  /** Is MQINQ, with one character for each byte. */
  public void inquire(int[] selectors, int[] intAttrs, char[] charAttrs) throws MQException {
    byte[] bytes = new byte[charAttrs == null ? 0 : charAttrs.length];
    try {
      inquire(selectors, intAttrs, bytes);
    } finally { // a warning has outputs too
      for (int i = 0; i < bytes.length; i++) {
        charAttrs[i] = (char) Byte.toUnsignedInt(bytes[i]);
      }
    }
  }

  /** Is MQSET. An array that no selector needs may be null. */
  public void set(int[] selectors, int[] intAttrs, byte[] charAttrs) throws MQException {
    SetCall call = new SetCall();
    call.handle = handle();
    call.selectors = selectorList(selectors);
    if (intAttrs != null) {
      call.ints = Arrays.stream(intAttrs).limit(call.selectors.size()).boxed().toList();
    }
    if (charAttrs != null) {
      call.chars = charAttrs;
    }
    connection().call(call, this);
  }

  /** Closes the object with its close options, unless it is closed already. */
  public void close() throws MQException {
    if (!isOpen) {
      return;
    }
    CloseCall call = new CloseCall();
    call.handle = handle;
    call.options = closeOptions;
    Result result = connection().attempt(call);
    if (!result.failed()) {
      forget();
    }
    check(result);
  }

  Connection connection() {
    return connectionReference.connection();
  }

  /** Returns the handle for a call, if the connection and the object are still open. */
  int handle() throws MQException {
    check(connection().state());
    if (!isOpen) {
      throw MQExceptions.failure(CMQC.MQRC_HOBJ_ERROR, "the object has been closed", this);
    }
    return handle;
  }

  /** Returns another object's handle, whose number would mean something else on this connection. */
  final int handleOf(MQManagedObject other, int reason) throws MQException {
    if (other.connection() != connection() || !other.isOpen) {
      throw MQExceptions.failure(reason, other.name + " is not open on this connection", this);
    }
    return other.handle();
  }

  static OD descriptor(int type, String name, String queueManager, String alternateUserId) {
    OD od = new OD();
    od.version = CMQC.MQOD_VERSION_4;
    od.objectType = type;
    od.objectName = DescriptorText.name(name);
    od.objectQMgrName = DescriptorText.name(queueManager);
    od.alternateUserID = DescriptorText.name(alternateUserId);
    return od;
  }

  final void open(MQQueueManager qMgr, OD od, int options) throws MQException {
    check(attemptOpen(qMgr, od, options));
  }

  final Result attemptOpen(MQQueueManager qMgr, OD od, int options) throws MQException {
    checkLength(od.objectString, CMQC.MQRC_OBJECT_STRING_ERROR);
    connectionReference = qMgr;
    openOptions = options;
    alternateUserId = od.alternateUserID;
    OpenCall call = new OpenCall();
    call.od = od;
    call.options = options;
    Result result = connection().attempt(call);
    resolved = call.od;
    name = resolved.objectName.isEmpty() ? name : resolved.objectName;
    if (!result.failed()) {
      adopt(call.handle);
    }
    return result;
  }

  final void adopt(int openHandle) {
    handle = openHandle;
    isOpen = true;
    connection().opened(this, openHandle);
  }

  final void forget() {
    isOpen = false;
    connection().closed(this);
  }

  /** Puts a message where the call says, and gives the message and the options their outputs. */
  final Result putMessage(PutCall call, MQMessage message, MQPutMessageOptions options)
      throws MQException {
    checkGiven(message, CMQC.MQRC_MD_ERROR, "the message");
    checkGiven(options, CMQC.MQRC_PMO_ERROR, "the MQPutMessageOptions");
    if (call.od != null) {
      checkLength(call.od.objectString, CMQC.MQRC_OBJECT_STRING_ERROR);
    }
    message.fill(call);
    call.pmo.version = CMQC.MQPMO_VERSION_3;
    call.pmo.options = options.options;
    call.pmo.context = options.contextReferenceHandle;
    int passing = CMQC.MQPMO_PASS_IDENTITY_CONTEXT | CMQC.MQPMO_PASS_ALL_CONTEXT;
    if (options.contextReference != null && (options.options & passing) != 0) {
      call.pmo.context = handleOf(options.contextReference, CMQC.MQRC_CONTEXT_HANDLE_ERROR);
    }
    Result result = connection().attempt(call);
    if (!result.failed()) {
      int characterSet = message.characterSet;
      message.fromWire(call.md);
      message.characterSet = characterSet; // the default went as the CCSID that it stands for
      options.fromWire(call.pmo);
    }
    return result;
  }

  final int getInt(int selector) throws MQException {
    int[] value = new int[1];
    inquire(new int[] {selector}, value, (byte[]) null);
    return value[0];
  }

  final void setInt(int selector, int value) throws MQException {
    set(new int[] {selector}, new int[] {value}, null);
  }

  /** Throws a failure or a warning. */
  final void check(Result result) throws MQException {
    if (result.compCode() != CMQC.MQCC_OK) {
      throw MQExceptions.of(result, this);
    }
  }

  final void checkGiven(Object argument, int reason, String what) throws MQException {
    if (argument == null) {
      throw MQExceptions.failure(reason, what + " must not be null", this);
    }
  }

  /** Refuses a text that would make the queue manager hang up. */
  final void checkLength(String text, int reason) throws MQException {
    if (text.getBytes(UTF_8).length > Protocol.MAX_VAR_STRING_LENGTH) {
      String why = "the text is longer than " + Protocol.MAX_VAR_STRING_LENGTH + " bytes";
      throw MQExceptions.failure(reason, why, this);
    }
  }

  private List<Integer> selectorList(int[] selectors) throws MQException {
    checkGiven(selectors, CMQC.MQRC_SELECTOR_ERROR, "the selectors");
    if (selectors.length > Protocol.MAX_SELECTORS) {
      String why = "a call takes at most " + Protocol.MAX_SELECTORS + " selectors";
      throw MQExceptions.failure(CMQC.MQRC_SELECTOR_LIMIT_EXCEEDED, why, this);
    }
    return Arrays.stream(selectors).boxed().toList();
  }
}
