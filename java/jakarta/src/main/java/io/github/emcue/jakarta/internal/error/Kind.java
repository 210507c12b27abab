package io.github.emcue.jakarta.internal.error;

import com.ibm.msg.client.jakarta.jms.DetailedIllegalStateException;
import com.ibm.msg.client.jakarta.jms.DetailedInvalidClientIDException;
import com.ibm.msg.client.jakarta.jms.DetailedInvalidDestinationException;
import com.ibm.msg.client.jakarta.jms.DetailedInvalidSelectorException;
import com.ibm.msg.client.jakarta.jms.DetailedJMSException;
import com.ibm.msg.client.jakarta.jms.DetailedJMSSecurityException;
import com.ibm.msg.client.jakarta.jms.DetailedMessageEOFException;
import com.ibm.msg.client.jakarta.jms.DetailedMessageFormatException;
import com.ibm.msg.client.jakarta.jms.DetailedMessageNotReadableException;
import com.ibm.msg.client.jakarta.jms.DetailedMessageNotWriteableException;
import com.ibm.msg.client.jakarta.jms.DetailedResourceAllocationException;
import com.ibm.msg.client.jakarta.jms.DetailedTransactionRolledBackException;
import jakarta.jms.JMSException;
import java.util.Map;

/** Makes one of the Detailed exceptions. */
interface Kind {
  Kind GENERAL = DetailedJMSException::new;
  Kind STATE = DetailedIllegalStateException::new;
  Kind CLIENT = DetailedInvalidClientIDException::new;
  Kind DESTINATION = DetailedInvalidDestinationException::new;
  Kind SELECTOR = DetailedInvalidSelectorException::new;
  Kind SECURITY = DetailedJMSSecurityException::new;
  Kind END = DetailedMessageEOFException::new;
  Kind FORMAT = DetailedMessageFormatException::new;
  Kind NOT_READABLE = DetailedMessageNotReadableException::new;
  Kind NOT_WRITEABLE = DetailedMessageNotWriteableException::new;
  Kind RESOURCE = DetailedResourceAllocationException::new;
  Kind ROLLED_BACK = DetailedTransactionRolledBackException::new;

  JMSException make(
      String message, String code, String explanation, String userAction, Map<String, ?> inserts);
}
