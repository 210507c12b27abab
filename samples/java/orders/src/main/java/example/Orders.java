package example;

import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.stereotype.Component;

/** Takes each order and sends its confirmation in one transaction, so neither happens alone. */
@Component
class Orders {
  private final JmsTemplate jms;

  Orders(JmsTemplate jms) {
    this.jms = jms;
  }

  @JmsListener(destination = "DEV.ORDERS")
  void confirm(String order) {
    if (order.isBlank()) {
      throw new IllegalArgumentException("the order is blank");
    }
    jms.convertAndSend("DEV.CONFIRMATIONS", "Confirmed: " + order);
  }
}
