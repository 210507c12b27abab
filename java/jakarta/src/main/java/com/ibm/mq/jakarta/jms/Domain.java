package com.ibm.mq.jakarta.jms;

/** The destinations that a session may work with. */
enum Domain {
  BOTH,
  QUEUES,
  TOPICS
}
