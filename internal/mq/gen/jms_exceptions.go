package main

import "strings"

// jmsExceptions has the stem of each standard exception's name, and that of its unchecked twin.
var jmsExceptions = map[string]string{
	"JMS": "JMS", "IllegalState": "IllegalState", "InvalidClientID": "InvalidClientID", "InvalidDestination": "InvalidDestination",
	"InvalidSelector": "InvalidSelector", "JMSSecurity": "JMSSecurity", "MessageFormat": "MessageFormat",
	"MessageNotWriteable": "MessageNotWriteable", "ResourceAllocation": "ResourceAllocation",
	"TransactionInProgress": "TransactionInProgress", "TransactionRolledBack": "TransactionRolledBack",
	"MessageEOF": "JMS", "MessageNotReadable": "JMS",
}

// addJMSExceptions adds the Detailed exceptions to files. They can share no superclass, so each repeats the same members.
func addJMSExceptions(files map[string][]byte) {
	add := func(base, twin, interfaces, members string) {
		source := strings.NewReplacer("$Base", base, "$Twin", twin, "$Interfaces", interfaces).Replace(detailedException + members + "}\n")
		files[jmsConstantsFolder+"com/ibm/msg/client/jakarta/jms/Detailed"+base+".java"] = []byte(source)
	}
	for stem, twin := range jmsExceptions {
		add(stem+"Exception", twin+"RuntimeException", "JmsExceptionDetail, JmsConvertableException", checkedMembers)
		add(twin+"RuntimeException", "", "JmsExceptionDetail", uncheckedMembers)
	}
}

const detailedException = "// " + generatedMark + `
package com.ibm.msg.client.jakarta.jms;

import io.github.emcue.jakarta.internal.error.Detail;
import java.util.Iterator;
import java.util.Map;

/** The standard $Base, with an explanation and a fix. */
public class Detailed$Base extends jakarta.jms.$Base
    implements $Interfaces {
  private static final long serialVersionUID = 1L;

  private final Detail detail;

  public Detailed$Base(
      String message, String errorCode, String explanation, String userAction, Map<String, ?> inserts) {
    super(message, errorCode);
    detail = Detail.of(explanation, userAction, inserts);
  }

  @Override
  public String getExplanation() {
    return detail.explanation();
  }

  @Override
  public String getUserAction() {
    return detail.userAction();
  }

  @Override
  public Iterator<String> getKeys() {
    return detail.inserts().keySet().iterator();
  }

  @Override
  public String getValue(String insertKey) {
    return detail.inserts().get(insertKey);
  }

  @Override
  public String toString() {
    return detail.after(super.toString());
  }
`

const checkedMembers = `
  /** Returns the linked exception, unless another cause was set. */
  @Override
  public synchronized Throwable getCause() {
    Throwable cause = super.getCause();
    return cause == null ? getLinkedException() : cause;
  }

  @Override
  public jakarta.jms.JMSRuntimeException getUnchecked() {
    return new Detailed$Twin(
        getMessage(), getErrorCode(), getExplanation(), getUserAction(), detail.inserts(), getCause());
  }
`

const uncheckedMembers = `
  public Detailed$Base(
      String message, String errorCode, String explanation, String userAction, Map<String, ?> inserts, Throwable cause) {
    super(message, errorCode, cause);
    detail = Detail.of(explanation, userAction, inserts);
  }
`
