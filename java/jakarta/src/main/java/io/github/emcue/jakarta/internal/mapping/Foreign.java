package io.github.emcue.jakarta.internal.mapping;

import com.ibm.jakarta.jms.JMSBytesMessage;
import com.ibm.jakarta.jms.JMSMapMessage;
import com.ibm.jakarta.jms.JMSMessage;
import com.ibm.jakarta.jms.JMSObjectMessage;
import com.ibm.jakarta.jms.JMSStreamMessage;
import com.ibm.jakarta.jms.JMSTextMessage;
import io.github.emcue.jakarta.internal.message.Messages;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Enumeration;

/** Copies another provider's message. A bytes or stream message must be reset to be read. */
final class Foreign {
  private Foreign() {}

  static JMSMessage copy(Message message) throws JMSException {
    JMSMessage copy = copyBody(message);
    Messages.copyProgramsFields(message, copy);
    return copy;
  }

  private static JMSMessage copyBody(Message message) throws JMSException {
    if (message instanceof TextMessage text) {
      var copy = new JMSTextMessage();
      copy.setText(text.getText());
      return copy;
    }
    if (message instanceof ObjectMessage object) {
      var copy = new JMSObjectMessage();
      copy.setObject(object.getObject());
      return copy;
    }
    if (message instanceof MapMessage map) {
      var copy = new JMSMapMessage();
      for (Enumeration<?> names = map.getMapNames(); names.hasMoreElements(); ) {
        String name = (String) names.nextElement();
        copy.setObject(name, map.getObject(name));
      }
      return copy;
    }
    if (message instanceof BytesMessage bytes) {
      bytes.reset();
      byte[] data = new byte[Math.toIntExact(bytes.getBodyLength())];
      bytes.readBytes(data);
      bytes.reset();
      var copy = new JMSBytesMessage();
      copy.writeBytes(data);
      return copy;
    }
    return message instanceof StreamMessage stream ? copyStream(stream) : new JMSMessage();
  }

  private static JMSMessage copyStream(StreamMessage stream) throws JMSException {
    var copy = new JMSStreamMessage();
    stream.reset();
    try {
      while (true) {
        copy.writeObject(stream.readObject());
      }
    } catch (MessageEOFException end) {
      stream.reset();
      return copy;
    }
  }
}
