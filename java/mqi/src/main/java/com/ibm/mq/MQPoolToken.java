package com.ibm.mq;

/** Stands for a part of a program that wants the default pool to keep connections. */
public class MQPoolToken {
  public MQPoolToken() {}
}
