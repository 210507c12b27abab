package com.ibm.mq;

/** Programs name this class to reach its package, which has the client's title and version. */
public final class MQJavaComponent {
  private MQJavaComponent() {}
}
